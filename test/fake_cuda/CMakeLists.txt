if(NOT SPOKE_HAS_CUDA_PLUGIN)
  return()
endif()

# A libcuda.so.1 that works in host memory and records launches. It tests the plugin's own logic,
# and says nothing of whether kernels run on a GPU.
add_library(fake_cuda SHARED EXCLUDE_FROM_ALL arrays.cpp driver.cpp graphs.cpp)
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

# These call the plugin themselves, on the oldest driver and on a recent one.
spoke_add_test_program(fake_cuda_direct_test device_test.cpp graph_test.cpp memory_test.cpp shared_results_test.cpp
                       variants_test.cpp)
target_link_libraries(fake_cuda_direct_test PRIVATE fake_cuda ${CMAKE_DL_LIBS})
target_compile_definitions(fake_cuda_direct_test PRIVATE SPOKE_PLUGIN_FOLDER="${SPOKE_PLUGIN_FOLDER}")
add_dependencies(fake_cuda_direct_test pi_cuda)
add_test(NAME fake_cuda/direct COMMAND fake_cuda_direct_test)
add_test(NAME fake_cuda/direct-13.0 COMMAND fake_cuda_direct_test)

# No kernel runs here.
add_test(NAME fake_cuda/contract COMMAND contract_test "--gtest_filter=-*kernel*.*")
set_tests_properties(fake_cuda/plugin fake_cuda/fast_path fake_cuda/direct fake_cuda/direct-13.0
                     fake_cuda/contract PROPERTIES LABELS unit
                     ENVIRONMENT "SYCL_BE=PI_CUDA;LD_LIBRARY_PATH=${CMAKE_CURRENT_BINARY_DIR}")
set_property(TEST fake_cuda/direct-13.0 APPEND PROPERTY ENVIRONMENT FAKE_CUDA_VERSION=13000)

find_path(SPOKE_CUDA_INCLUDE cuda.h HINTS ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES include)
if(SPOKE_CUDA_INCLUDE)
  # Headers before CUDA 12.3 lack some of what the plugin declares.
  file(STRINGS "${SPOKE_CUDA_INCLUDE}/cuda.h" typed_edges REGEX "CUgraphEdgeData;")
endif()
if(typed_edges)
  spoke_add_test(cuda_declarations_test unit declarations_test.cpp)
  target_include_directories(cuda_declarations_test PRIVATE "${PROJECT_SOURCE_DIR}/plugins")
  target_include_directories(cuda_declarations_test SYSTEM PRIVATE "${SPOKE_CUDA_INCLUDE}")
else()
  spoke_do_without(cuda_declarations_test "the cuda.h of CUDA 12.3 or later")
endif()
