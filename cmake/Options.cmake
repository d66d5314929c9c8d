# The settings of a build. docs/reference.md describes them.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

# In the cache, this would also change the libraries of a project that has Spoke as a part.
if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_SHARED_LIBS "Build the runtime as a shared library" ON)
elseif(NOT DEFINED BUILD_SHARED_LIBS)
  set(BUILD_SHARED_LIBS ON)
endif()
option(SPOKE_BUILD_TESTS "Offer the targets for tests, examples and benchmarks"
       ${PROJECT_IS_TOP_LEVEL})
option(SPOKE_ASSERTIONS "Keep Spoke's own assertions in an optimised build" OFF)
option(SPOKE_WERROR "Treat warnings in Spoke's own code as errors" OFF)
option(SPOKE_STRICT_TESTS "Fail where a test or an example would be left out for want of a tool" OFF)
set(SPOKE_SANITIZE "" CACHE STRING "Sanitizers for the runtime, the plugins and their tests")
set(SYCL_CUDA_ARCHS all CACHE STRING "The NVIDIA architectures that spoke++ builds for by default")
set(SYCL_BUILD_PI_CUDA AUTO CACHE STRING "Build the CUDA plugin: AUTO, ON or OFF")
set(SYCL_BUILD_PI_OPENCL AUTO CACHE STRING "Build the OpenCL plugin: AUTO, ON or OFF")

# Sets `result` from an AUTO/ON/OFF setting. `missing` names what the plugin lacks here, if anything.
function(spoke_decide_plugin result setting missing)
  string(STRIP "${${setting}}" choice)
  string(TOUPPER "${choice}" choice)
  if(NOT choice MATCHES "^(AUTO|ON|YES|TRUE|1|OFF|NO|FALSE|0)$")
    message(FATAL_ERROR "${setting} is '${${setting}}'; it must be AUTO, ON or OFF.")
  endif()
  if(choice AND missing)
    if(NOT choice STREQUAL "AUTO")
      message(FATAL_ERROR "${setting} is ON, but this machine lacks ${missing}.")
    endif()
    message(STATUS "${setting}: off, since this machine lacks ${missing}")
    set(choice OFF)
  endif()
  set(${result} ${choice} PARENT_SCOPE)
endfunction()

spoke_decide_plugin(SPOKE_HAS_CUDA_PLUGIN SYCL_BUILD_PI_CUDA "")

find_package(OpenCL QUIET)
set(opencl_missing "")
if(NOT OpenCL_FOUND)
  set(opencl_missing "the OpenCL headers and loader (Debian's ocl-icd-opencl-dev)")
endif()
spoke_decide_plugin(SPOKE_HAS_OPENCL_PLUGIN SYCL_BUILD_PI_OPENCL "${opencl_missing}")

set(SPOKE_BACKENDS host)
if(SPOKE_HAS_CUDA_PLUGIN)
  list(APPEND SPOKE_BACKENDS cuda)
endif()
if(SPOKE_HAS_OPENCL_PLUGIN)
  list(APPEND SPOKE_BACKENDS opencl)
endif()

# What users' programs are compiled with, so that the headers announce only the backends that exist.
set(SPOKE_USER_DEFINITIONS "")
foreach(backend IN ITEMS CUDA OPENCL)
  if(NOT SPOKE_HAS_${backend}_PLUGIN)
    list(APPEND SPOKE_USER_DEFINITIONS SPOKE_WITHOUT_${backend})
  endif()
endforeach()
