spoke_add_plugin(cuda allocator.cpp code.cpp context.cpp crew.cpp device.cpp driver.cpp graph.cpp
                 graph_builder.cpp large_groups.cpp launch.cpp own_kernels.cpp plugin.cpp
                 reclaimer.cpp shared_results.cpp staging.cpp stream.cpp texels.cpp transfer.cpp
                 tuner.cpp variants.cpp)
find_package(Threads REQUIRED)
target_link_libraries(pi_cuda PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
spoke_ship(pi_cuda runtime)
