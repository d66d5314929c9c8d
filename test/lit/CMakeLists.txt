# Each pass alone, on small files of IR, with LLVM's lit and FileCheck.
find_program(SPOKE_LIT lit HINTS "${SPOKE_LLVM_PREFIX}/bin" DOC "lit, from llvm-22-tools")
add_test(NAME lit COMMAND "${SPOKE_LIT}" --succinct --verbose "-Dbuild=${PROJECT_BINARY_DIR}"
                          "${CMAKE_CURRENT_SOURCE_DIR}")
set_tests_properties(lit PROPERTIES LABELS compiler ENVIRONMENT PYTHONDONTWRITEBYTECODE=1)
add_dependencies(spoke-tests spoke-opt)
