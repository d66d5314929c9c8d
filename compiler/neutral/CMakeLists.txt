spoke_add_passes(neutral annotations.cpp checks.cpp extract.cpp facts.cpp hierarchical.cpp
                 library_calls.cpp pipeline.cpp resolve.cpp unrolling.cpp)
