# Each NAME_test.cpp is a GoogleTest program that spoke++ builds once and every backend runs.

file(GLOB sources CONFIGURE_DEPENDS "*_test.cpp")

set(generator "${CMAKE_CURRENT_SOURCE_DIR}/random_kernels.py")
set(generated "${CMAKE_CURRENT_BINARY_DIR}/random_kernels_test.cpp")
add_custom_command(OUTPUT "${generated}" COMMAND "${generator}" "${generated}" DEPENDS "${generator}" VERBATIM)
list(APPEND sources "${generated}")

foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  spoke_add_sycl_program(e2e_${name} OUTPUT ${name} SOURCES "${source}"
    OPTIONS -std=c++20 "-I${PROJECT_SOURCE_DIR}/test" "--save-device-code=${SPOKE_DEVICE_CODE_DIR}"
    LIBRARIES "$<TARGET_FILE:GTest::gtest_main>" "$<TARGET_FILE:GTest::gtest>")
  spoke_test_on_each_backend(e2e_${name} "${CMAKE_CURRENT_BINARY_DIR}/${name}")
endforeach()
