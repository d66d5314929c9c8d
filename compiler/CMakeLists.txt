find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/llvm)

# What every part of the compiler builds with.
add_library(spoke_llvm INTERFACE)
target_include_directories(spoke_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_include_directories(spoke_llvm INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(spoke_llvm INTERFACE LLVM spoke_headers)

foreach(part IN ITEMS support neutral library cuda opencl host frontend driver)
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${part}/CMakeLists.txt")
    add_subdirectory(${part})
  endif()
endforeach()
