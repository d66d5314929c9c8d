spoke_add_plugin(cuda code.cpp context.cpp device.cpp driver.cpp launch.cpp plugin.cpp transfer.cpp)
target_link_libraries(pi_cuda PRIVATE ${CMAKE_DL_LIBS})
spoke_ship(pi_cuda runtime)
