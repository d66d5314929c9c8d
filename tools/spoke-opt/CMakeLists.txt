# For work on Spoke itself, and so not installed.
add_executable(spoke-opt EXCLUDE_FROM_ALL main.cpp)
target_link_libraries(spoke-opt PRIVATE spoke_compiler_neutral spoke_compiler_targets)
get_property(device_libraries GLOBAL PROPERTY SPOKE_DEVICE_LIBRARIES)
add_dependencies(spoke-opt ${device_libraries})
