# The body of the check-sycl targets, run with cmake -P in the build folder.
#
# BACKENDS lists the backends to test, joined by commas. With ALL set, one that has no device is
# passed over and the tests that need none run too; without it, a missing device is an error.
# With STRICT, only a GPU may be missing.

cmake_minimum_required(VERSION 3.25)

string(REPLACE "," ";" backends "${BACKENDS}")
set(absent "")
foreach(backend IN LISTS backends)
  set(ENV{SYCL_BE} ${backend})
  execute_process(COMMAND bin/spoke-info RESULT_VARIABLE failed OUTPUT_VARIABLE why ERROR_VARIABLE why)
  if(failed AND (NOT ALL OR backend STREQUAL "host" OR (STRICT AND NOT backend STREQUAL "cuda")))
    message(FATAL_ERROR "The ${backend} backend has no device to test on.\n${why}")
  elseif(failed)
    message(STATUS "Not testing on ${backend}, which has no device here")
    list(APPEND absent ${backend})
  endif()
endforeach()
unset(ENV{SYCL_BE})

if(NOT ALL)
  set(selection --label-regex "^${BACKENDS}$")
elseif(absent)
  list(JOIN absent "|" absent)
  set(selection --label-exclude "^(${absent})$")
endif()

# Keeps what the tests build out of the user's own cache.
set(ENV{XDG_CACHE_HOME} "${CMAKE_BINARY_DIR}/test/cache")
cmake_host_system_information(RESULT jobs QUERY NUMBER_OF_LOGICAL_CORES)
execute_process(COMMAND "${CMAKE_CTEST_COMMAND}" ${selection} --parallel ${jobs} --output-on-failure
                        --no-tests=error
                COMMAND_ERROR_IS_FATAL ANY)
