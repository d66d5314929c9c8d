# A user's project, with kernels in every kind of target. It is no part of Spoke's own build.
cmake_minimum_required(VERSION 3.25)
project(Outside CXX)

if(SPOKE_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(Spoke GIT_REPOSITORY "${SPOKE_GIT_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(Spoke)
else()
  find_package(Spoke 0.1 REQUIRED)
endif()

add_executable(outside main.cpp)
add_sycl_to_target(TARGET outside SOURCES part.cpp)
target_compile_definitions(outside PRIVATE NAME=in_executable NUMBER=1 "MODULE=\"$<TARGET_FILE:in_module>\"")

# The static library's kernel calls a function of another file, so the executable's link compiles it.
add_library(in_static STATIC part.cpp number.cpp)
target_compile_definitions(in_static PRIVATE NAME=in_static HAS_NUMBER_ELSEWHERE)
add_library(in_shared SHARED part.cpp)
target_compile_definitions(in_shared PRIVATE NAME=in_shared NUMBER=3)
add_library(in_module MODULE part.cpp)
target_compile_definitions(in_module PRIVATE NAME=in_module NUMBER=4)
foreach(target IN ITEMS in_static in_shared in_module)
  add_sycl_to_target(TARGET ${target})
endforeach()

target_link_libraries(outside PRIVATE in_static in_shared)
add_dependencies(outside in_module)
