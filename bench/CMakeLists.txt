add_custom_target(spoke-benchmarks)

foreach(name IN ITEMS workloads_sycl commands)
  spoke_add_sycl_program(bench_${name} OUTPUT ${name} SOURCES ${name}.cpp)
  add_dependencies(spoke-benchmarks bench_${name})
endforeach()
spoke_add_sycl_program(bench_workloads_openmp OUTPUT workloads_openmp SOURCES workloads_openmp.cpp
                       OPTIONS -O3 -march=native -fopenmp)
add_dependencies(spoke-benchmarks bench_workloads_openmp)

# The CUDA twins are built where they run, since that machine has nvcc and knows its GPU.
foreach(file IN ITEMS compare.py workloads.hpp workloads_cuda.cu)
  configure_file(${file} ${file} COPYONLY)
endforeach()
