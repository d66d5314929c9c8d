find_package(Python3 REQUIRED COMPONENTS Interpreter)

foreach(name IN ITEMS driver diagnostics device_code opencl)
  add_test(NAME compiler/${name} COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py")
  set_tests_properties(compiler/${name} PROPERTIES LABELS compiler TIMEOUT 900 SKIP_RETURN_CODE 77
                       ENVIRONMENT "SPOKE_BUILD=${PROJECT_BINARY_DIR}")
endforeach()
