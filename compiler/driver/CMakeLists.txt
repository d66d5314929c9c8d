add_executable(spoke++ command_line.cpp main.cpp)
target_link_libraries(spoke++ PRIVATE spoke_llvm spoke_compiler_cuda "${SPOKE_CLANG_LIBRARY}")
target_compile_definitions(spoke++ PRIVATE
  "SPOKE_CLANG=\"${SPOKE_CLANG}\""
  "SPOKE_VERSION=\"${PROJECT_VERSION}\""
  "SPOKE_DEFAULT_CUDA_ARCHS=\"${SYCL_CUDA_ARCHS}\""
  "SPOKE_STATIC_RUNTIME=$<NOT:$<BOOL:${BUILD_SHARED_LIBS}>>")
spoke_ship(spoke++ compiler)
