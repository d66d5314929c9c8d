cmake_minimum_required(VERSION 3.25)

# Spoke needs clang 22 anyway, and it builds the project faster than the system's default compiler.
if(NOT CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  find_program(CMAKE_CXX_COMPILER clang++-22)
  find_program(CMAKE_C_COMPILER clang-22)
endif()

project(Spoke VERSION 0.2.0 LANGUAGES C CXX
        DESCRIPTION "Single-source SYCL 2020 for NVIDIA GPUs, OpenCL devices and the CPU")

include(cmake/Options.cmake)
include(cmake/BuildRules.cmake)
include(cmake/SyclPrograms.cmake)

add_library(spoke_headers INTERFACE)
target_include_directories(spoke_headers INTERFACE "${PROJECT_SOURCE_DIR}/include")
install(DIRECTORY include/ DESTINATION include COMPONENT compiler)

# The product alone. Each part adds itself with spoke_ship.
add_custom_target(sycl-toolchain ALL)

list(TRANSFORM SPOKE_BACKENDS PREPEND plugins/ OUTPUT_VARIABLE plugins)
set(parts image compiler runtime ${plugins} tools)
if(SPOKE_BUILD_TESTS)
  enable_testing()
  list(APPEND parts test examples bench)
endif()
foreach(part IN LISTS parts)
  add_subdirectory(${part})
endforeach()
include(cmake/Packaging.cmake)
