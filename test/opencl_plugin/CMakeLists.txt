if(NOT SPOKE_HAS_OPENCL_PLUGIN)
  return()
endif()

# It exports wrappers of OpenCL's calls, which the plugin then finds before the loader's.
spoke_add_test_program(opencl_plugin_test memory_test.cpp words_test.cpp)
target_link_libraries(opencl_plugin_test PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})
target_compile_definitions(opencl_plugin_test PRIVATE SPOKE_PLUGIN_FOLDER="${SPOKE_PLUGIN_FOLDER}")
set_target_properties(opencl_plugin_test PROPERTIES ENABLE_EXPORTS ON CXX_VISIBILITY_PRESET default)
add_dependencies(opencl_plugin_test pi_opencl)
add_test(NAME opencl/plugin_rules COMMAND opencl_plugin_test)
set_tests_properties(opencl/plugin_rules PROPERTIES LABELS opencl
                     ENVIRONMENT "SYCL_BE=PI_OPENCL;SPOKE_OPENCL_IMAGE=source")
