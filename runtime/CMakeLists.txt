# libspoke, the runtime that users' programs link.

find_package(Boost 1.74 REQUIRED CONFIG)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(Threads REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS "*.cpp")
list(FILTER sources EXCLUDE REGEX "/recompile/refusal.cpp$")

# Tests and spoke-info link this instead of the library, to reach what the library hides.
add_library(spoke_objects OBJECT ${sources})
target_include_directories(spoke_objects PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(spoke_objects
  PUBLIC spoke_headers spoke_image Threads::Threads ${CMAKE_DL_LIBS} 
  PRIVATE Boost::headers nlohmann_json::nlohmann_json)
set_property(SOURCE plugin/loader.cpp PROPERTY
             COMPILE_DEFINITIONS SPOKE_PLUGIN_FOLDER="${SPOKE_PLUGIN_FOLDER}")
spoke_sanitize(spoke_objects)
target_precompile_headers(spoke_objects PRIVATE
  <algorithm> <condition_variable> <deque> <fstream> <functional> <map> <memory> <ranges> <set>
  <thread> <unordered_map> <variant> <boost/container/small_vector.hpp> <boost/intrusive/list.hpp>)

# A static library has to hold the image decoder too.
add_library(spoke $<TARGET_OBJECTS:spoke_objects> $<TARGET_OBJECTS:spoke_image>)
target_link_libraries(spoke PUBLIC spoke_headers PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
spoke_sanitize(spoke)
spoke_ship(spoke runtime)

# Programs link this beside the runtime, and take nothing from it unless Spoke 0.1 built a part.
add_library(spoke_recompile STATIC recompile/refusal.cpp)
target_include_directories(spoke_recompile PRIVATE "${PROJECT_SOURCE_DIR}")
add_dependencies(spoke spoke_recompile)
spoke_ship(spoke_recompile compiler)

if(BUILD_SHARED_LIBS)
  set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
  set_target_properties(spoke PROPERTIES SOVERSION ${SPOKE_SOVERSION} LINK_DEPENDS "${exports}")
  # Its threads and exit handlers outlive a dlopened library that brought it in.
  target_link_options(spoke PRIVATE "LINKER:--version-script=${exports}" "LINKER:-z,nodelete")
  # A submission crosses all layers, and calls between their files would be a fifth of its time.
  target_link_options(spoke PRIVATE "LINKER:-Bsymbolic-functions")
  include(CheckIPOSupported)
  check_ipo_supported(RESULT linker_optimises LANGUAGES CXX)
  # conda-forge's clang has no plugin for GNU ld.
  if(NOT linker_optimises AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND EXISTS "${SPOKE_LLVM_PREFIX}/bin/ld.lld")
    target_link_options(spoke PRIVATE -fuse-ld=lld)
    target_link_options(spoke_objects INTERFACE -fuse-ld=lld)
    set(linker_optimises ON)
  endif()
  if(linker_optimises AND NOT SPOKE_SANITIZE)
    set_target_properties(spoke_objects spoke PROPERTIES INTERPROCEDURAL_OPTIMIZATION_RELEASE ON)
  endif()
endif()

# DPC++'s name for it, which build systems look for and users link.
set(runtime_ending $<IF:$<BOOL:${BUILD_SHARED_LIBS}>,.so,.a>)
add_custom_command(TARGET spoke POST_BUILD
  COMMAND "${CMAKE_COMMAND}" -E create_symlink libspoke${runtime_ending}
          "$<TARGET_FILE_DIR:spoke>/libsycl${runtime_ending}" VERBATIM)
install(FILES "$<TARGET_FILE_DIR:spoke>/libsycl${runtime_ending}" DESTINATION lib COMPONENT compiler)
