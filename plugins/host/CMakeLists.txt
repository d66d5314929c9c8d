find_package(Threads REQUIRED)

spoke_add_plugin(host cgroup.cpp device.cpp graph.cpp launch.cpp memory.cpp partition.cpp plugin.cpp
                 queue.cpp sanitizer/findings.cpp sanitizer/ordering.cpp sanitizer/sanitizer.cpp
                 thread_pool.cpp topology.cpp transfer.cpp)
target_link_libraries(pi_host PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
spoke_ship(pi_host runtime)
