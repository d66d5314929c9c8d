# Each NAME_test.cpp is a GoogleTest program that spoke++ builds once and every backend runs.

file(GLOB sources CONFIGURE_DEPENDS "*_test.cpp")

spoke_compile_sycl(needs_usm e2e_needs_usm "${PROJECT_SOURCE_DIR}/test/support/needs_usm.cpp")
add_custom_target(e2e_needs_usm DEPENDS "${needs_usm}")
set(without_usm buffers_test images_test sub_devices_test)

foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  set(requirement "${needs_usm}")
  if(name IN_LIST without_usm)
    set(requirement "")
  endif()
  spoke_add_sycl_program(e2e_${name} OUTPUT ${name} SOURCES "${source}"
    OPTIONS -std=c++20 "-I${PROJECT_SOURCE_DIR}/test" "--save-device-code=${SPOKE_DEVICE_CODE_DIR}"
    LIBRARIES ${requirement} "$<TARGET_FILE:GTest::gtest_main>" "$<TARGET_FILE:GTest::gtest>")
  add_dependencies(e2e_${name} e2e_needs_usm)
  spoke_test_on_each_backend(e2e_${name} "${CMAKE_CURRENT_BINARY_DIR}/${name}")
endforeach()

# The host's variants for lesser processors than this one.
foreach(isa IN ITEMS avx2 baseline)
  foreach(name IN ITEMS arithmetic complex driver_faults groups hierarchical lock_step math
                        math_accuracy non_uniform_groups pointers rewrites sub_group_extensions
                        waiting work_order)
    add_test(NAME host-${isa}/${name} COMMAND ./${name}_test)
    set_tests_properties(host-${isa}/${name} PROPERTIES LABELS host
                         ENVIRONMENT "SYCL_BE=PI_HOST;SPOKE_HOST_ISA=${isa}")
  endforeach()
endforeach()

# The variants that OpenCL has for GPUs, on whichever device there is.
if(opencl IN_LIST SPOKE_BACKENDS)
  foreach(coarsen IN ITEMS 0 1)
    add_test(NAME opencl-coarsen-${coarsen}/variants COMMAND ./variants_test)
    set_tests_properties(opencl-coarsen-${coarsen}/variants PROPERTIES LABELS opencl
                         SKIP_RETURN_CODE 77 ENVIRONMENT
                         "SYCL_BE=PI_OPENCL;SPOKE_OPENCL_IMAGE=source;SPOKE_OPENCL_COARSEN=${coarsen}")
  endforeach()
endif()

# More threads than most machines have cores, so that helpers come late or not at all.
add_test(NAME host-crowded/work_order COMMAND ./work_order_test)
set_tests_properties(host-crowded/work_order PROPERTIES LABELS host
                     ENVIRONMENT "SYCL_BE=PI_HOST;SPOKE_HOST_THREADS=24")

# The host keeps sub-groups in step also where it has no packs: for the checker and the debugger.
add_test(NAME host-checked/lock_step COMMAND ./lock_step_test)
set_tests_properties(host-checked/lock_step PROPERTIES LABELS host
                     ENVIRONMENT "SYCL_BE=PI_HOST;SPOKE_CHECK=1")
spoke_add_sycl_program(e2e_debug_lock_step_test OUTPUT debug_lock_step_test SOURCES lock_step_test.cpp
  OPTIONS -std=c++20 "-I${PROJECT_SOURCE_DIR}/test" -fsycl-targets=host -O0 -g
  LIBRARIES "$<TARGET_FILE:GTest::gtest_main>" "$<TARGET_FILE:GTest::gtest>")
add_dependencies(spoke-tests e2e_debug_lock_step_test)
add_test(NAME host-debug/lock_step COMMAND ./debug_lock_step_test)
set_tests_properties(host-debug/lock_step PROPERTIES LABELS host ENVIRONMENT SYCL_BE=PI_HOST)

# Where a CUDA toolkit is installed, the tests above have its math library. This one has libclc.
if(SPOKE_LIBCLC)
  spoke_add_sycl_program(e2e_libclc_math_test OUTPUT libclc_math_test SOURCES math_accuracy_test.cpp
    OPTIONS -std=c++20 "-I${PROJECT_SOURCE_DIR}/test" -fsycl-targets=cuda --cuda-path=none
            "--save-device-code=${SPOKE_DEVICE_CODE_DIR}/libclc"
    LIBRARIES "$<TARGET_FILE:GTest::gtest_main>" "$<TARGET_FILE:GTest::gtest>")
  add_dependencies(spoke-device-tests e2e_libclc_math_test)
  if(SPOKE_HAS_CUDA_PLUGIN)
    add_test(NAME cuda/e2e_libclc_math_test COMMAND "${CMAKE_CURRENT_BINARY_DIR}/libclc_math_test")
    set_tests_properties(cuda/e2e_libclc_math_test PROPERTIES LABELS cuda ENVIRONMENT SYCL_BE=PI_CUDA)
  endif()
else()
  spoke_do_without(libclc_math_test libclc)
endif()

if(SPOKE_HAS_OPENCL_PLUGIN)
  spoke_add_sycl_program(e2e_opencl_interop OUTPUT opencl_interop SOURCES opencl_interop.cpp
    OPTIONS -std=c++20 "-I${PROJECT_SOURCE_DIR}/test" -fsycl-targets=opencl
    LIBRARIES ${needs_usm} "$<TARGET_FILE:GTest::gtest_main>" "$<TARGET_FILE:GTest::gtest>" -lOpenCL)
  add_dependencies(e2e_opencl_interop e2e_needs_usm)
  add_dependencies(spoke-device-tests e2e_opencl_interop)
  add_test(NAME opencl/e2e_opencl_interop COMMAND "${CMAKE_CURRENT_BINARY_DIR}/opencl_interop")
  set_tests_properties(opencl/e2e_opencl_interop PROPERTIES LABELS opencl ENVIRONMENT SYCL_BE=PI_OPENCL
                       SKIP_RETURN_CODE 77)
endif()

spoke_add_sycl_program(e2e_external_test OUTPUT external_test SOURCES external/kernels.cpp external/functions.cpp
  OPTIONS -std=c++20 "-I${PROJECT_SOURCE_DIR}/test"
  LIBRARIES ${needs_usm} "$<TARGET_FILE:GTest::gtest_main>" "$<TARGET_FILE:GTest::gtest>")
add_dependencies(e2e_external_test e2e_needs_usm)
spoke_test_on_each_backend(e2e_external_test "${CMAKE_CURRENT_BINARY_DIR}/external_test")

# Oclgrind has no SVM, keeps address spaces apart and checks every access, so it stands in for the
# GPUs that no machine here has.
find_library(SPOKE_OCLGRIND oclgrind-rt-icd PATH_SUFFIXES oclgrind)
if(SPOKE_OCLGRIND AND SPOKE_HAS_OPENCL_PLUGIN)
  set(vendors "${CMAKE_CURRENT_BINARY_DIR}/oclgrind")
  file(CONFIGURE OUTPUT "${vendors}/oclgrind.icd" CONTENT "${SPOKE_OCLGRIND}\n")
  foreach(name IN ITEMS buffers images hierarchical pointers)
    add_test(NAME oclgrind/${name} COMMAND ./${name}_test)
    set_tests_properties(oclgrind/${name} PROPERTIES LABELS unit TIMEOUT 600
      ENVIRONMENT "SYCL_BE=PI_OPENCL;OCL_ICD_VENDORS=${vendors}"
      FAIL_REGULAR_EXPRESSION "Invalid (read|write)|divergence detected")
    if(NOT ${name}_test IN_LIST without_usm)
      set_property(TEST oclgrind/${name} APPEND PROPERTY ENVIRONMENT SPOKE_OPENCL_CLAIM_USM=1)
    endif()
  endforeach()
else()
  spoke_do_without("the test of a driver with no SVM" Oclgrind)
endif()
