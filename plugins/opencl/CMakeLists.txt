find_path(SPOKE_XXHASH_INCLUDE xxhash.h REQUIRED)

spoke_add_plugin(opencl buffers.cpp cache.cpp code.cpp device.cpp interop.cpp launch.cpp memory.cpp
                 odd_launches.cpp plugin.cpp programs.cpp queue.cpp sub_devices.cpp texels.cpp
                 variants.cpp)
target_include_directories(pi_opencl SYSTEM PRIVATE "${SPOKE_XXHASH_INCLUDE}")
target_link_libraries(pi_opencl PRIVATE OpenCL::OpenCL)
spoke_ship(pi_opencl runtime)
