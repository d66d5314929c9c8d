add_library(spoke_compiler_support STATIC libraries.cpp machine.cpp passes.cpp)
target_link_libraries(spoke_compiler_support PUBLIC spoke_llvm)
