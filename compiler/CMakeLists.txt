find_package(LLVM 22.1 REQUIRED CONFIG HINTS "${SPOKE_LLVM_PREFIX}")
find_library(SPOKE_CLANG_LIBRARY clang-cpp REQUIRED PATHS ${LLVM_LIBRARY_DIRS} NO_DEFAULT_PATH)

# What every part of the compiler builds with.
add_library(spoke_llvm INTERFACE)
target_include_directories(spoke_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_include_directories(spoke_llvm INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(spoke_llvm INTERFACE LLVM spoke_headers ${CMAKE_DL_LIBS})

# A static library of passes. All of them share one precompiled copy of LLVM's IR headers.
function(spoke_add_passes name)
  add_library(spoke_compiler_${name} STATIC ${ARGN})
  target_link_libraries(spoke_compiler_${name} PUBLIC spoke_compiler_support)
  target_precompile_headers(spoke_compiler_${name} REUSE_FROM spoke_compiler_support)
endfunction()

foreach(part IN ITEMS support neutral library targets pipeline frontend driver)
  add_subdirectory(${part})
endforeach()
