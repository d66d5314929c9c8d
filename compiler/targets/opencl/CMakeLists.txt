spoke_add_passes(opencl address_spaces.cpp aggregates.cpp builtins.cpp entry.cpp integers.cpp
                 lower.cpp source.cpp)
