find_package(Python3 REQUIRED COMPONENTS Interpreter)

set(settings "SPOKE_BUILD=${PROJECT_BINARY_DIR}" "SPOKE_LLVM=${SPOKE_LLVM_PREFIX}"
             "SPOKE_STRICT_TESTS=$<BOOL:${SPOKE_STRICT_TESTS}>")
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" test_*.py)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE "^test_|\\.py$" "" name ${script})
  add_test(NAME compiler/${name} COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/${script}")
  set_tests_properties(compiler/${name} PROPERTIES LABELS compiler TIMEOUT 900 SKIP_RETURN_CODE 77
                       ENVIRONMENT "${settings}")
endforeach()

spoke_add_sycl_program(planted_bugs_program OUTPUT planted_bugs SOURCES planted_bugs.cpp)
add_dependencies(spoke-tests planted_bugs_program)
spoke_add_sycl_program(kernel_bugs_program OUTPUT kernel_bugs SOURCES kernel_bugs.cpp
                       OPTIONS -fsanitize=spoke)
add_dependencies(spoke-tests kernel_bugs_program)
