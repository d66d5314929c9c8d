spoke_add_passes(neutral adapt.cpp annotations.cpp call_tables.cpp checks.cpp extract.cpp facts.cpp fixed_arrays.cpp
                 hidden_fields.cpp hierarchical.cpp inlining.cpp library_calls.cpp pipeline.cpp
                 print_buffer.cpp random_library.cpp resolve.cpp strict_math.cpp unrolling.cpp
                 variables.cpp vector_builtins.cpp)
