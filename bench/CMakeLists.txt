add_custom_target(spoke-benchmarks)

foreach(name IN ITEMS workloads_sycl commands)
  spoke_add_sycl_program(bench_${name} OUTPUT ${name} SOURCES ${name}.cpp)
  add_dependencies(spoke-benchmarks bench_${name})
endforeach()
spoke_add_sycl_program(bench_workloads_openmp OUTPUT workloads_openmp SOURCES workloads_openmp.cpp
                       OPTIONS -O3 -march=native -fopenmp)
add_dependencies(spoke-benchmarks bench_workloads_openmp)

# Peers that need a compiler of their own are built where they run.
foreach(file IN ITEMS compare.py workloads.hpp workloads_cuda.cu workloads_sycl.cpp)
  configure_file(${file} ${file} COPYONLY)
endforeach()
