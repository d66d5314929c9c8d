spoke_add_plugin(cuda code.cpp context.cpp device.cpp driver.cpp graph.cpp large_groups.cpp
                 launch.cpp plugin.cpp staging.cpp transfer.cpp)
find_package(Threads REQUIRED)
target_link_libraries(pi_cuda PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
spoke_ship(pi_cuda runtime)
