add_custom_target(spoke-examples)


foreach(name IN ITEMS mandelbrot three_backends)
  spoke_add_sycl_program(example_${name} OUTPUT ${name} SOURCES ${name}.cpp)
  add_dependencies(spoke-examples example_${name})
endforeach()
add_dependencies(spoke-tests spoke-examples)
add_test(NAME example_three_backends COMMAND "${CMAKE_CURRENT_BINARY_DIR}/three_backends")
set_tests_properties(example_three_backends PROPERTIES LABELS unit)

find_package(MPI QUIET COMPONENTS C)
if(MPI_C_FOUND)
  list(TRANSFORM MPI_C_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE includes)
  spoke_add_sycl_program(example_heat_mpi OUTPUT heat_mpi SOURCES heat_mpi.cpp
    OPTIONS ${includes} -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX LIBRARIES ${MPI_C_LIBRARIES})
  add_dependencies(spoke-examples example_heat_mpi)
endif()

find_package(CUDAToolkit QUIET)
if(TARGET CUDA::cublas AND SPOKE_HAS_CUDA_PLUGIN)
  list(TRANSFORM CUDAToolkit_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE includes)
  foreach(name IN ITEMS cublas_gemm cuda_runtime)
    spoke_add_sycl_program(example_${name} OUTPUT ${name} SOURCES ${name}.cpp OPTIONS ${includes}
      LIBRARIES "$<TARGET_FILE:CUDA::cublas>" "$<TARGET_FILE:CUDA::cudart>"
                "-Wl,-rpath,${CUDAToolkit_LIBRARY_DIR}")
    add_dependencies(spoke-examples example_${name})
    add_dependencies(spoke-device-tests example_${name})
    add_test(NAME cuda/example_${name} COMMAND "${CMAKE_CURRENT_BINARY_DIR}/${name}")
    set_tests_properties(cuda/example_${name} PROPERTIES LABELS cuda ENVIRONMENT SYCL_BE=PI_CUDA)
  endforeach()
endif()
