find_package(nlohmann_json 3.11 REQUIRED)

# The doctor's kernel is built for every GPU, whatever this installation's default is.
spoke_compile_sycl(probe spoke-info info/probe.cpp --cuda-arch=all -fPIC)
add_executable(spoke-info info/cache.cpp info/devices.cpp info/doctor.cpp info/elf_file.cpp
               info/main.cpp info/program.cpp "${probe}")
target_include_directories(spoke-info PRIVATE "${PROJECT_SOURCE_DIR}")
# It has a runtime of its own, since it asks what the library does not export.
target_link_libraries(spoke-info PRIVATE spoke_objects spoke_image nlohmann_json::nlohmann_json)
get_property(has_bitcode TARGET spoke_objects PROPERTY INTERPROCEDURAL_OPTIMIZATION_RELEASE)
set_property(TARGET spoke-info PROPERTY INTERPROCEDURAL_OPTIMIZATION_RELEASE ${has_bitcode})
get_property(device_libraries GLOBAL PROPERTY SPOKE_DEVICE_LIBRARIES)
add_dependencies(spoke-info spoke spoke++ spoke_frontend spoke_worker ${device_libraries})
spoke_sanitize(spoke-info)
spoke_ship(spoke-info info)

add_subdirectory(spoke-opt)
