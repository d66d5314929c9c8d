spoke_add_passes(host budget.cpp division_widening.cpp gain.cpp interior.cpp join.cpp lock_step.cpp
                 lone_items.cpp lower.cpp masked_accesses.cpp math.cpp memory_widening.cpp packs.cpp
                 permutes.cpp prepare.cpp private_arrays.cpp regions.cpp shapes.cpp
                 spanning_packs.cpp variants.cpp waiting.cpp widening.cpp)

# Left unoptimised: the loops are specialised for each kernel before any pass merges their calls.
set(library_options -std=c++20 -O2 -Xclang -disable-llvm-passes -D__SPOKE__ -fno-math-errno
    -ffp-contract=off -fno-exceptions -fno-rtti -fno-stack-protector)
spoke_add_device_library(host library/work_loops.cpp ${library_options})
spoke_add_device_library(host_math library/math.cpp ${library_options})
