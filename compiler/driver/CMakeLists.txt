add_executable(spoke++ command_line.cpp main.cpp own_options.cpp)
target_link_libraries(spoke++ PRIVATE spoke_llvm spoke_compiler_targets "${SPOKE_CLANG_LIBRARY}")
string(REGEX REPLACE "[; \t]+" "," default_archs "${SYCL_CUDA_ARCHS}")
list(JOIN SPOKE_USER_DEFINITIONS "," definitions)
target_compile_definitions(spoke++ PRIVATE
  "SPOKE_CLANG=\"${SPOKE_CLANG}\""
  "SPOKE_VERSION=\"${PROJECT_VERSION}\""
  "SPOKE_DEFAULT_CUDA_ARCHS=\"${default_archs}\""
  "SPOKE_DEFINITIONS=\"${definitions}\""
  "SPOKE_STATIC_RUNTIME=$<NOT:$<BOOL:${BUILD_SHARED_LIBS}>>")
spoke_ship(spoke++ compiler)

# The one parser of architectures is spoke++'s, so a bad default shows as soon as that is built.
add_custom_command(TARGET spoke++ POST_BUILD
  COMMAND "${CMAKE_COMMAND}" -E env --unset=SPOKE_CUDA_ARCHS "$<TARGET_FILE:spoke++>" --print-cuda-archs
  COMMENT "Checking SYCL_CUDA_ARCHS" VERBATIM)
