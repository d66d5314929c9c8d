set(SPOKE_OPENMP_ARCH native CACHE STRING "The -march of the OpenMP twins")
# For the linter. Since CUDA 13 these have a folder that only nvcc knows.
find_path(SPOKE_CUB_HEADERS cub/cub.cuh HINTS ENV CUDA_PATH ENV CUDA_HOME PATHS /usr/local/cuda
          PATH_SUFFIXES include/cccl include)

add_custom_target(spoke-benchmarks)
function(spoke_add_benchmark source)
  cmake_path(REMOVE_EXTENSION source OUTPUT_VARIABLE program)
  string(MAKE_C_IDENTIFIER "bench_${program}" target)
  spoke_add_sycl_program(${target} OUTPUT ${program} SOURCES ${source} OPTIONS ${ARGN})
  add_dependencies(spoke-benchmarks ${target})
endfunction()

file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp *.hpp *.cu *.cuh *.py)
foreach(file IN LISTS files)
  # Peers that need a compiler of their own are built where they run.
  configure_file(${file} ${file} COPYONLY)
  if(file MATCHES "^openmp/.*cpp$")
    spoke_add_benchmark(${file} -O3 -march=${SPOKE_OPENMP_ARCH} -fopenmp -fno-math-errno -fveclib=libmvec
                        -Wno-pass-failed)
  elseif(file MATCHES "^(apps|sycl)/.*cpp$")
    spoke_add_benchmark(${file})
  elseif(file MATCHES "cpp$")
    # Only compare.py compiles these, to time that.
    spoke_lint_with("${CMAKE_CURRENT_SOURCE_DIR}/${file}")
  elseif(file MATCHES "cu$")
    spoke_lint_with(${file} -xcuda --cuda-host-only -std=c++17 -Wno-unknown-cuda-version
                    "-isystem${SPOKE_CUB_HEADERS}")
  endif()
endforeach()

add_dependencies(spoke-tests spoke-benchmarks)
foreach(name IN ITEMS shapes overheads images)
  spoke_test_on_each_backend(bench_sycl_${name} "${CMAKE_CURRENT_BINARY_DIR}/sycl/${name}" 0)
endforeach()
add_test(NAME bench/compare COMMAND ./compare.py openmp --tiny --rounds 1 --output tiny)
set_tests_properties(bench/compare PROPERTIES LABELS unit)
