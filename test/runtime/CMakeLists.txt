# The runtime on the mock plugin and the host's, with no need of spoke++.
spoke_add_test(runtime_test runtime faults_test.cpp images_test.cpp ordering_test.cpp
               errors_test.cpp graphs_test.cpp independence_test.cpp random_program.cpp
               random_programs_test.cpp transfers_test.cpp users_mutex_test.cpp mock_kernel.cpp)
target_link_libraries(runtime_test PRIVATE spoke spoke_image pi_mock)
target_precompile_headers(runtime_test PRIVATE mock_kernel.hpp)
set_tests_properties(runtime_test PROPERTIES ENVIRONMENT
  "SPOKE_PLUGIN_PATH=$<TARGET_FILE_DIR:pi_mock>;SYCL_BE=;ONEAPI_DEVICE_SELECTOR=!opencl:*")
add_dependencies(runtime_test pi_host)
add_custom_target(spoke-runtime-tests DEPENDS runtime_test)
