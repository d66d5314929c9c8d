spoke_add_passes(gpu flatten.cpp fold.cpp local_arrays.cpp look_ahead.cpp narrow_indices.cpp
                 narrow_launches.cpp short_branches.cpp store_runs.cpp subnormals.cpp unrolling.cpp)
