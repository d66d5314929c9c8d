find_program(SPOKE_TABLEGEN llvm-tblgen REQUIRED PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH)
list(TRANSFORM LLVM_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE include_options)
add_custom_command(OUTPUT options.inc
  COMMAND "${SPOKE_TABLEGEN}" -gen-opt-parser-defs ${include_options}
          "${CMAKE_CURRENT_SOURCE_DIR}/options.td" -o options.inc
  DEPENDS options.td VERBATIM)
# clang-tidy needs the table, and nothing else that is built.
add_custom_target(spoke_option_table DEPENDS options.inc)

add_executable(spoke++ children.cpp command_line.cpp link.cpp main.cpp other_compiler.cpp
               own_options.cpp)
add_dependencies(spoke++ spoke_option_table)
target_include_directories(spoke++ SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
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

# A clang in the same folder would read it too; but that one has the headers on its path already.
configure_file(clang++.cfg "${PROJECT_BINARY_DIR}/bin/clang++.cfg" COPYONLY)
install(CODE "
  if(NOT EXISTS \"\${CMAKE_INSTALL_PREFIX}/bin/clang++-22\" AND NOT EXISTS \"\${CMAKE_INSTALL_PREFIX}/bin/clang++\")
    file(INSTALL [==[${CMAKE_CURRENT_SOURCE_DIR}/clang++.cfg]==] DESTINATION \"\${CMAKE_INSTALL_PREFIX}/bin\")
  endif()" COMPONENT compiler)

# With -qmkl or MKLConfig.cmake, these stand before oneMath's headers.
foreach(header IN ITEMS mkl.hpp mkl/blas.hpp)
  configure_file(mkl/oneapi/${header} "${PROJECT_BINARY_DIR}/lib/spoke/mkl/oneapi/${header}" COPYONLY)
endforeach()
install(DIRECTORY mkl DESTINATION lib/spoke COMPONENT compiler)

# The one parser of architectures is spoke++'s, so a bad default shows as soon as that is built.
add_custom_command(TARGET spoke++ POST_BUILD
  COMMAND "${CMAKE_COMMAND}" -E env --unset=SPOKE_CUDA_ARCHS "$<TARGET_FILE:spoke++>" --print-cuda-archs
  COMMENT "Checking SYCL_CUDA_ARCHS" VERBATIM)
