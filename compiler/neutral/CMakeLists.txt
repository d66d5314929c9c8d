spoke_add_passes(neutral adapt.cpp annotations.cpp checks.cpp extract.cpp facts.cpp hierarchical.cpp
                 inlining.cpp library_calls.cpp pipeline.cpp resolve.cpp strict_math.cpp unrolling.cpp)
