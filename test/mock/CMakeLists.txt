# It stands in for the CUDA plugin, in a folder that tests name in SPOKE_PLUGIN_PATH.
add_library(pi_mock SHARED EXCLUDE_FROM_ALL plugin.cpp)
target_link_libraries(pi_mock PRIVATE spoke_headers)
target_include_directories(pi_mock PRIVATE "${PROJECT_SOURCE_DIR}/plugins")
set_target_properties(pi_mock PROPERTIES OUTPUT_NAME pi_cuda LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
spoke_sanitize(pi_mock)
