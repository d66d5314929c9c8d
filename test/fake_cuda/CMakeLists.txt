if(NOT SPOKE_HAS_CUDA_PLUGIN)
  return()
endif()

# A libcuda.so.1 that works in host memory and records launches. It tests the plugin's own logic,
# and says nothing of whether kernels run on a GPU.
add_library(fake_cuda SHARED EXCLUDE_FROM_ALL driver.cpp)
target_include_directories(fake_cuda PUBLIC "${PROJECT_SOURCE_DIR}/plugins")
target_link_libraries(fake_cuda PUBLIC spoke_headers)
set_target_properties(fake_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1 CXX_VISIBILITY_PRESET default
                      LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

foreach(name IN ITEMS plugin fast_path)
  spoke_add_sycl_program(fake_cuda_${name} OUTPUT ${name}_test SOURCES ${name}_test.cpp
    OPTIONS -std=c++20 -fsycl-targets=cuda --cuda-arch=all "-I${PROJECT_SOURCE_DIR}/test"
            "-I${PROJECT_SOURCE_DIR}/plugins"
    LIBRARIES "$<TARGET_FILE:GTest::gtest_main>" "$<TARGET_FILE:GTest::gtest>" "$<TARGET_FILE:fake_cuda>"
              "-Wl,-rpath,${CMAKE_CURRENT_BINARY_DIR}")
  add_dependencies(fake_cuda_${name} fake_cuda)
  add_dependencies(spoke-tests fake_cuda_${name})
  add_test(NAME fake_cuda/${name} COMMAND "${CMAKE_CURRENT_BINARY_DIR}/${name}_test")
endforeach()
# No kernel runs here.
add_test(NAME fake_cuda/contract COMMAND contract_test "--gtest_filter=-*a_kernel_runs*")
set_tests_properties(fake_cuda/plugin fake_cuda/fast_path fake_cuda/contract PROPERTIES LABELS unit
                     ENVIRONMENT "SYCL_BE=PI_CUDA;LD_LIBRARY_PATH=${CMAKE_CURRENT_BINARY_DIR}")

find_path(SPOKE_CUDA_INCLUDE cuda.h HINTS ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES include)
if(SPOKE_CUDA_INCLUDE)
  spoke_add_test(cuda_declarations_test unit declarations_test.cpp)
  target_include_directories(cuda_declarations_test PRIVATE "${PROJECT_SOURCE_DIR}/plugins")
  target_include_directories(cuda_declarations_test SYSTEM PRIVATE "${SPOKE_CUDA_INCLUDE}")
endif()
