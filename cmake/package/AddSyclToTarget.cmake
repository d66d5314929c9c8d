# add_sycl_to_target(TARGET name [SOURCES files...] [OPTIONS options of spoke++...])
#
# Has spoke++ compile the sources, or all that the target has so far, and links Spoke::sycl. The
# project's own compiler builds the rest, and links: spoke++ stands in front of it as a launcher, and
# takes over the commands that carry SPOKE_SYCL_SOURCE.
function(add_sycl_to_target)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" TARGET "SOURCES;OPTIONS")
  if(NOT TARGET "${arg_TARGET}" OR DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "Usage: add_sycl_to_target(TARGET existing-target [SOURCES ...] [OPTIONS ...])")
  endif()
  if(NOT CMAKE_GENERATOR MATCHES "Ninja|Makefiles")
    message(FATAL_ERROR "add_sycl_to_target needs a Ninja or Makefile generator.")
  endif()

  get_target_property(folder ${arg_TARGET} SOURCE_DIR)
  if(DEFINED arg_SOURCES)
    set(sources ${arg_SOURCES})
    set(folder "${CMAKE_CURRENT_SOURCE_DIR}")
    target_sources(${arg_TARGET} PRIVATE ${sources})
  else()
    get_property(sources TARGET ${arg_TARGET} PROPERTY SOURCES)
  endif()
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${folder}")
    set_property(SOURCE "${source}" TARGET_DIRECTORY ${arg_TARGET}
                 APPEND PROPERTY COMPILE_DEFINITIONS SPOKE_SYCL_SOURCE)
    # Those would be made by and for the other compiler.
    set_source_files_properties("${source}" TARGET_DIRECTORY ${arg_TARGET} PROPERTIES
      SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON CXX_SCAN_FOR_MODULES OFF)
  endforeach()

  get_target_property(compiler Spoke::sycl SPOKE_COMPILER)
  if(DEFINED SYCL_CUDA_ARCHS AND NOT TARGET sycl-toolchain)
    string(REPLACE ";" "," architectures "${SYCL_CUDA_ARCHS}")
    list(PREPEND arg_OPTIONS "--cuda-arch=${architectures}")
  endif()
  foreach(kind IN ITEMS CXX_COMPILER_LAUNCHER CXX_LINKER_LAUNCHER)
    get_property(launcher TARGET ${arg_TARGET} PROPERTY ${kind})
    list(FIND launcher --launch place)
    if(place EQUAL -1)
      list(PREPEND launcher "${compiler}" ${arg_OPTIONS} --launch)
    elseif(arg_OPTIONS)
      list(INSERT launcher ${place} ${arg_OPTIONS})
    endif()
    set_property(TARGET ${arg_TARGET} PROPERTY ${kind} ${launcher})
  endforeach()

  # As properties, since target_link_libraries would bind the project to one of its two forms.
  set_property(TARGET ${arg_TARGET} APPEND PROPERTY LINK_LIBRARIES Spoke::sycl)
  set_property(TARGET ${arg_TARGET} APPEND PROPERTY INTERFACE_LINK_LIBRARIES Spoke::sycl)
  if(TARGET sycl-toolchain)
    add_dependencies(${arg_TARGET} sycl-toolchain)
  endif()
endfunction()
