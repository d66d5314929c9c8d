spoke_add_passes(cuda aligned_pointers.cpp alignment_tests.cpp architectures.cpp atomics.cpp
                 cyclic_tables.cpp distinct_pointers.cpp divisors.cpp dot_products.cpp
                 earlier_gpus.cpp entry.cpp join.cpp line_tables.cpp lower.cpp math.cpp members.cpp
                 narrow_stores.cpp negations.cpp normal_roots.cpp null_pointers.cpp prefetches.cpp
                 scratch.cpp short_floats.cpp special_units.cpp textures.cpp toolkit.cpp
                 ungrouped.cpp wide_copies.cpp wide_zeros.cpp)
target_link_libraries(spoke_compiler_cuda PUBLIC spoke_compiler_gpu)

find_file(SPOKE_LIBCLC nvptx64--nvidiacl.bc PATHS /usr/lib/clc /usr/share/clc NO_CMAKE_FIND_ROOT_PATH
          DOC "libclc 22 for NVPTX, the math library of kernels where no CUDA toolkit is installed")
# The installation carries it, and so works on a machine that has none.
if(SPOKE_LIBCLC)
  configure_file("${SPOKE_LIBCLC}" "${SPOKE_RESOURCE_DIR}/libclc.bc" COPYONLY)
  install(FILES "${SPOKE_RESOURCE_DIR}/libclc.bc" DESTINATION lib/spoke COMPONENT compiler)
else()
  message(STATUS "There is no libclc, so math in CUDA kernels will need NVIDIA's libdevice")
endif()

# Built for the host, whose data layout kernels have; NVVM's intrinsics are named by their symbols.
set(library_options -std=c++20 -O2 -Xclang -disable-llvm-passes -D__SPOKE__ -fno-math-errno
    -ffp-contract=off -fno-exceptions -fno-rtti -fno-stack-protector)
spoke_add_device_library(cuda library/work_items.cpp ${library_options})
spoke_add_device_library(cuda_math library/math.cpp ${library_options})
