# How Spoke's own code is built. The build tree has the shape of an installation (bin, include, lib
# and its folders), so the product finds its parts by the same relative paths in both.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib")
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON) # LLVM may lie where the loader does not look
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

# Changes when programs that were built earlier can no longer use the runtime, together with the tag
# of SPOKE_API and the node in runtime/exports.map. All that such programs load is named for it.
set(SPOKE_SOVERSION 1)
set(SPOKE_PLUGIN_FOLDER spoke-${SPOKE_SOVERSION})

set(SPOKE_RESOURCE_DIR "${PROJECT_BINARY_DIR}/lib/spoke")
set(SPOKE_COMPILER "${PROJECT_BINARY_DIR}/bin/spoke++")
file(MAKE_DIRECTORY "${SPOKE_RESOURCE_DIR}")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/include" "${PROJECT_BINARY_DIR}/include" SYMBOLIC)

find_program(SPOKE_CLANG clang++-22 REQUIRED DOC "The clang 22 that spoke++ drives")
# Its LLVM and its tools lie around the file itself, which on Debian is not the one on the PATH.
file(REAL_PATH "${SPOKE_CLANG}" SPOKE_LLVM_PREFIX)
cmake_path(GET SPOKE_LLVM_PREFIX PARENT_PATH SPOKE_LLVM_PREFIX)
cmake_path(GET SPOKE_LLVM_PREFIX PARENT_PATH SPOKE_LLVM_PREFIX)

set(SPOKE_WARNINGS -Wall -Wextra)
if(SPOKE_WERROR)
  list(APPEND SPOKE_WARNINGS -Werror)
endif()
add_compile_options(${SPOKE_WARNINGS})
# From 15 on, libstdc++ asks to unroll loops that clang cannot.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>)
# A project that debugs its own code still wants a fast compiler and runtime.
if(NOT PROJECT_IS_TOP_LEVEL)
  add_compile_options(-O2 -DNDEBUG)
endif()
if(SPOKE_ASSERTIONS)
  add_compile_options(-UNDEBUG)
endif()

# Applies SPOKE_SANITIZE to a target that is loaded into users' programs, or that tests one.
function(spoke_sanitize target)
  if(SPOKE_SANITIZE)
    target_compile_options(${target} PRIVATE -fsanitize=${SPOKE_SANITIZE} -fno-sanitize-recover=all)
    target_link_options(${target} PRIVATE -fsanitize=${SPOKE_SANITIZE})
  endif()
endfunction()

# Makes a target part of the product: of sycl-toolchain, and of the package `component`, which is
# runtime, info or compiler.
function(spoke_ship target component)
  add_dependencies(sycl-toolchain ${target})
  set_property(GLOBAL APPEND PROPERTY SPOKE_${component}_FILES "$<TARGET_FILE:${target}>")
  get_property(folder TARGET ${target} PROPERTY LIBRARY_OUTPUT_DIRECTORY)
  file(RELATIVE_PATH folder "${PROJECT_BINARY_DIR}" "${folder}")
  install(TARGETS ${target} RUNTIME DESTINATION bin COMPONENT ${component}
          LIBRARY DESTINATION "${folder}" COMPONENT ${component} NAMELINK_COMPONENT compiler
          ARCHIVE DESTINATION lib COMPONENT compiler)
endfunction()

# Builds libpi_NAME.so, in the plugins' folder, from the sources that follow.
function(spoke_add_plugin name)
  add_library(pi_${name} MODULE ${ARGN})
  set_property(TARGET pi_${name} PROPERTY
               LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/${SPOKE_PLUGIN_FOLDER}")
  target_link_libraries(pi_${name} PRIVATE spoke_headers)
  target_include_directories(pi_${name} PRIVATE "${PROJECT_SOURCE_DIR}/plugins")
  spoke_sanitize(pi_${name})
endfunction()

# Says that `what` is left out, since this machine lacks `missing`.
function(spoke_do_without what missing)
  if(SPOKE_STRICT_TESTS)
    message(SEND_ERROR "SPOKE_STRICT_TESTS is on, but ${what} needs ${missing}.")
  else()
    message(STATUS "Leaving out ${what}, which needs ${missing}")
  endif()
endfunction()

# Tells buildbot/lint.py how to parse a source that compile_commands.json does not list.
file(WRITE "${PROJECT_BINARY_DIR}/lint_commands.txt" "")
function(spoke_lint_with source)
  list(FILTER ARGN INCLUDE REGEX "^-(I|D|isystem|std=|fopenmp|fno-|-target=|nogpu|ffreestanding|xcuda|-cuda-host-only|Wno-)")
  cmake_path(ABSOLUTE_PATH source)
  file(APPEND "${PROJECT_BINARY_DIR}/lint_commands.txt" "${source};${ARGN}\n")
endfunction()

# Compiles one source file to lib/spoke/NAME.bc, with the clang options that follow.
function(spoke_add_device_library name source)
  set(output "${SPOKE_RESOURCE_DIR}/${name}.bc")
  cmake_path(ABSOLUTE_PATH source)
  spoke_lint_with("${source}" "-I${PROJECT_SOURCE_DIR}/compiler" ${ARGN})
  add_custom_command(OUTPUT "${output}"
    COMMAND "${SPOKE_CLANG}" -c -emit-llvm "-I${PROJECT_SOURCE_DIR}/include"
            "-I${PROJECT_SOURCE_DIR}/compiler" ${SPOKE_WARNINGS}
            ${ARGN} -MD -MF "${name}.d" "${source}" -o "${output}"
    DEPENDS "${source}" DEPFILE "${name}.d" VERBATIM)
  add_custom_target(spoke_device_library_${name} DEPENDS "${output}")
  add_dependencies(sycl-toolchain spoke_device_library_${name})
  set_property(GLOBAL APPEND PROPERTY SPOKE_DEVICE_LIBRARIES spoke_device_library_${name})
  set_property(GLOBAL APPEND PROPERTY SPOKE_compiler_FILES "${output}")
  install(FILES "${output}" DESTINATION lib/spoke COMPONENT compiler)
endfunction()
