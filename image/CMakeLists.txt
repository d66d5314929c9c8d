find_package(nlohmann_json 3.11 REQUIRED)

add_library(spoke_image STATIC container.cpp)
target_link_libraries(spoke_image PUBLIC spoke_headers PRIVATE nlohmann_json::nlohmann_json)
