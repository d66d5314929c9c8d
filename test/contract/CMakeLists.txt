# What spoke/pi.h asks of every plugin. The program tests the one that SYCL_BE names.
spoke_add_test_program(contract_test contract_test.cpp graph_test.cpp images_test.cpp waiting_test.cpp)
target_link_libraries(contract_test PRIVATE spoke_image ${CMAKE_DL_LIBS})
target_compile_definitions(contract_test PRIVATE SPOKE_PLUGIN_FOLDER="${SPOKE_PLUGIN_FOLDER}")
set(kernels "${CMAKE_CURRENT_BINARY_DIR}/libcontract_kernels.so")
spoke_add_sycl_program(contract_kernels OUTPUT "${kernels}" SOURCES kernels.cpp OPTIONS -fPIC LIBRARIES -shared)
add_dependencies(contract_test contract_kernels)
spoke_test_on_each_backend(contract_test "${CMAKE_CURRENT_BINARY_DIR}/contract_test")
if("opencl" IN_LIST SPOKE_BACKENDS)
  # It tries every form of a kernel that the device takes.
  set_property(TEST opencl/contract_test PROPERTY ENVIRONMENT_MODIFICATION SPOKE_OPENCL_IMAGE=unset:)
endif()
