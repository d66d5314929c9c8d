# Builds programs with the spoke++ of this build tree, which does not exist yet when CMake runs.

# Sets `result` to the object file that spoke++ makes of `source`, with the options that follow.
function(spoke_compile_sycl result target source)
  get_property(compiler_files GLOBAL PROPERTY SPOKE_compiler_FILES)
  cmake_path(ABSOLUTE_PATH source)
  spoke_lint_with("${source}" ${ARGN})
  cmake_path(GET source STEM stem)
  set(object "${CMAKE_CURRENT_BINARY_DIR}/${target}.dir/${stem}.o")
  file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${target}.dir")
  add_custom_command(OUTPUT "${object}"
    COMMAND "${SPOKE_COMPILER}" -O2 ${SPOKE_WARNINGS} ${ARGN} -MD -MF "${object}.d"
            -c "${source}" -o "${object}"
    DEPENDS "${source}" ${compiler_files} DEPFILE "${object}.d"
    COMMENT "Compiling SYCL source ${stem} of ${target}" VERBATIM)
  set(${result} "${object}" PARENT_SCOPE)
endfunction()

# spoke_add_sycl_program(TARGET OUTPUT path SOURCES ... [OPTIONS ...] [LIBRARIES ...])
# OPTIONS go to every compile and link command, LIBRARIES to the link alone.
function(spoke_add_sycl_program target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" OUTPUT "SOURCES;OPTIONS;LIBRARIES")
  cmake_path(ABSOLUTE_PATH arg_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

  set(objects "")
  foreach(source IN LISTS arg_SOURCES)
    spoke_compile_sycl(object ${target} "${source}" ${arg_OPTIONS})
    list(APPEND objects "${object}")
  endforeach()

  # The relative run path keeps the program working when the tree is packed and moved.
  cmake_path(GET arg_OUTPUT PARENT_PATH folder)
  file(RELATIVE_PATH lib "${folder}" "${PROJECT_BINARY_DIR}/lib")
  add_custom_command(OUTPUT "${arg_OUTPUT}"
    COMMAND "${SPOKE_COMPILER}" ${arg_OPTIONS} ${objects} ${arg_LIBRARIES}
            "-Wl,-rpath,$ORIGIN/${lib}" -o "${arg_OUTPUT}"
    DEPENDS ${objects} COMMENT "Linking SYCL program ${target}" VERBATIM)
  add_custom_target(${target} DEPENDS "${arg_OUTPUT}")
  add_dependencies(${target} sycl-toolchain)
endfunction()
