# A slice of the differential fuzzer: the first seeds, in programs that every backend runs.

find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_library(SPOKE_BOOST_CONTEXT NAMES libboost_context.a boost_context REQUIRED)

set(harness "${CMAKE_CURRENT_SOURCE_DIR}/harness")
file(GLOB_RECURSE scripts CONFIGURE_DEPENDS "*.py")
set(fuzz Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/fuzz.py")
# Random code has needless comparisons and variables, and plain C++ does not know SYCL's attributes.
set(lenient -std=c++20 "-I${harness}" -w)

set(seeds 32)
set(device "${CMAKE_CURRENT_BINARY_DIR}/device_kernels.cpp")
set(serial "${CMAKE_CURRENT_BINARY_DIR}/serial_kernels")
add_custom_command(OUTPUT "${device}" "${serial}.o"
  COMMAND ${fuzz} write --count ${seeds} "${device}" "${serial}.cpp"
  COMMAND "${SPOKE_CLANG}" ${lenient} -O0 -ffp-contract=off -c "${serial}.cpp" -o "${serial}.o"
  DEPENDS ${scripts} "${harness}/launch.hpp" "${harness}/registry.hpp" "${harness}/schedule.hpp"
          "${harness}/serial.hpp" "${harness}/serial_functions.hpp" VERBATIM)

set(objects "${serial}.o")
foreach(name IN ITEMS check_device reference schedule supervise)
  spoke_compile_sycl(object fuzz_harness harness/${name}.cpp -std=c++20)
  list(APPEND objects "${object}")
endforeach()
spoke_lint_with("${harness}/check_generator.cpp" -std=c++20)
add_custom_target(fuzz_harness DEPENDS "${device}" ${objects})
add_dependencies(fuzz_harness sycl-toolchain)

# Builds the slice with the options that follow.
function(spoke_add_fuzz_slice name)
  spoke_add_sycl_program(fuzz_${name} OUTPUT ${name} SOURCES "${device}" OPTIONS ${lenient} ${ARGN}
    LIBRARIES ${objects} "${SPOKE_BOOST_CONTEXT}")
  add_custom_command(OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/${name}" APPEND DEPENDS ${objects})
  add_dependencies(fuzz_${name} fuzz_harness)
  add_dependencies(spoke-device-tests fuzz_${name})
endfunction()

# Runs a slice on a backend, with the settings that follow.
function(spoke_run_fuzz_slice name backend configuration)
  if(backend IN_LIST SPOKE_BACKENDS)
    add_test(NAME ${configuration}/fuzz_${name} COMMAND "${CMAKE_CURRENT_BINARY_DIR}/${name}" ${ARGN})
    set_tests_properties(${configuration}/fuzz_${name} PROPERTIES
      LABELS ${backend} ENVIRONMENT SYCL_BE=${backend} SKIP_RETURN_CODE 77 TIMEOUT 600)
  endif()
endfunction()

spoke_add_fuzz_slice(slice "--save-device-code=${SPOKE_DEVICE_CODE_DIR}")
foreach(isa IN ITEMS avx512 avx2 baseline)
  spoke_run_fuzz_slice(slice host host-${isa} SPOKE_HOST_ISA=${isa} SPOKE_HOST_CACHE_MB=0)
endforeach()
spoke_run_fuzz_slice(slice opencl opencl POCL_WORK_GROUP_SPECIALIZATION=0)
spoke_run_fuzz_slice(slice opencl opencl-x4 POCL_WORK_GROUP_SPECIALIZATION=0
                     SPOKE_OPENCL_IMAGE=source SPOKE_OPENCL_COARSEN=1)
spoke_run_fuzz_slice(slice cuda cuda SPOKE_CUDA_COARSEN=0)
spoke_run_fuzz_slice(slice cuda cuda-x4 SPOKE_CUDA_COARSEN=1)

spoke_add_fuzz_slice(unoptimised_slice -O0 -fsycl-targets=host)
spoke_run_fuzz_slice(unoptimised_slice host host)

# Its kernels have no races, so the sanitizer must find none.
spoke_add_fuzz_slice(sanitized_slice -fsanitize=spoke)
spoke_run_fuzz_slice(sanitized_slice host host)
set_tests_properties(host/fuzz_sanitized_slice PROPERTIES FAIL_REGULAR_EXPRESSION SPOKE_CHECK)

add_test(NAME fuzz/generator COMMAND ${fuzz} sanitize --clang "${SPOKE_CLANG}" --count ${seeds})
set_tests_properties(fuzz/generator PROPERTIES LABELS unit TIMEOUT 600)
