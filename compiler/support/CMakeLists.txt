add_library(spoke_compiler_support STATIC alias_scopes.cpp atomics.cpp copy.cpp debugging.cpp
            deferred_unrolling.cpp guarded_divisions.cpp intrinsics.cpp ir.cpp libraries.cpp
            link_records.cpp llvm_passes.cpp loop_entries.cpp lost_powers.cpp machine.cpp
            masked_loads.cpp members.cpp options.cpp pass.cpp ptx.cpp reciprocals.cpp remarks.cpp
            scratch.cpp structure.cpp traps.cpp wide_conversions.cpp)
target_link_libraries(spoke_compiler_support PUBLIC spoke_llvm)
target_precompile_headers(spoke_compiler_support PRIVATE ir.hpp)
