spoke_add_passes(opencl address_spaces.cpp aggregates.cpp atomics.cpp barriers.cpp booleans.cpp
                 builtins.cpp counter_tests.cpp endless_loops.cpp entry.cpp factors.cpp guards.cpp
                 images.cpp indices.cpp integers.cpp joins.cpp loop_counts.cpp lower.cpp
                 negations.cpp own_functions.cpp paired_shifts.cpp pinned_loads.cpp poison.cpp
                 private_fills.cpp prologue.cpp restricted.cpp short_indices.cpp source.cpp spirv.cpp
                 strides.cpp tables.cpp variants.cpp walking_pointers.cpp whole_loops.cpp)
target_link_libraries(spoke_compiler_opencl PUBLIC spoke_compiler_gpu)
