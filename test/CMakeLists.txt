# Tests carry one label each: unit (no device needed), compiler (runs spoke++), or a backend's name.

find_package(GTest REQUIRED)
if(NOT SPOKE_HAS_OPENCL_PLUGIN)
  spoke_do_without("the OpenCL backend's suite" "its plugin")
endif()

# Where the end-to-end tests leave their PTX and SPIR-V, for the tests that validate them.
set(SPOKE_DEVICE_CODE_DIR "${CMAKE_CURRENT_BINARY_DIR}/device-code" CACHE INTERNAL "")

add_custom_target(spoke-tests)
add_custom_target(spoke-device-tests)
add_dependencies(spoke-tests spoke-device-tests sycl-toolchain)

# A GoogleTest program that the project's own compiler builds from the sources that follow.
function(spoke_add_test_program name)
  add_executable(${name} EXCLUDE_FROM_ALL ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/test")
  target_link_libraries(${name} PRIVATE spoke_headers GTest::gmock GTest::gtest_main)
  spoke_sanitize(${name})
  add_dependencies(spoke-tests ${name})
endfunction()

# Builds such a program and runs it once.
function(spoke_add_test name label)
  spoke_add_test_program(${name} ${ARGN})
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES LABELS ${label} TIMEOUT 900)
endfunction()

# Runs the program `path`, which `target` builds, with the arguments that follow under each backend,
# and has it packed for other machines. It skips by exiting with 77.
function(spoke_test_on_each_backend target path)
  add_dependencies(spoke-device-tests ${target})
  foreach(backend IN LISTS SPOKE_BACKENDS)
    string(TOUPPER "PI_${backend}" choice)
    add_test(NAME ${backend}/${target} COMMAND "${path}" ${ARGN})
    set_tests_properties(${backend}/${target} PROPERTIES
      LABELS ${backend} ENVIRONMENT SYCL_BE=${choice} SKIP_RETURN_CODE 77 TIMEOUT 600)
  endforeach()
endfunction()

# A target that builds `tests`, then runs RunChecks.cmake with the settings that follow.
function(spoke_add_check name tests)
  add_custom_target(${name}
    COMMAND "${CMAKE_COMMAND}" ${ARGN} -P "${PROJECT_SOURCE_DIR}/cmake/RunChecks.cmake"
    WORKING_DIRECTORY "${PROJECT_BINARY_DIR}" USES_TERMINAL VERBATIM)
  add_dependencies(${name} ${tests})
endfunction()

list(JOIN SPOKE_BACKENDS "," all_backends)
spoke_add_check(check-sycl spoke-tests -DBACKENDS=${all_backends} -DALL=ON -DSTRICT=${SPOKE_STRICT_TESTS})
foreach(backend IN ITEMS host cuda opencl)
  spoke_add_check(check-sycl-${backend} spoke-tests -DBACKENDS=${backend})
endforeach()
add_custom_target(check-cuda DEPENDS check-sycl-cuda)

file(GLOB suites CONFIGURE_DEPENDS "*/CMakeLists.txt")
list(FILTER suites EXCLUDE REGEX "/outside/CMakeLists.txt$")
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()

# Tests compile these as users would.
foreach(source IN ITEMS compiler/boundary.cpp outside/main.cpp outside/number.cpp outside/part.cpp)
  spoke_lint_with(${source} -DNAME=part -DNUMBER=1 "-DMODULE=\"\"")
endforeach()
