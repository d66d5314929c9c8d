spoke_add_passes(host access_plans.cpp atomic_widening.cpp budget.cpp common_values.cpp
                 deferred_sums.cpp division_widening.cpp full_masks.cpp gain.cpp indices.cpp interior.cpp join.cpp
                 lane_loops.cpp lock_step.cpp lone_items.cpp lower.cpp masked_accesses.cpp masks.cpp
                 math.cpp memory_widening.cpp packs.cpp permutes.cpp prefetches.cpp prepare.cpp
                 private_arrays.cpp regions.cpp rejoin.cpp sanitizer.cpp shapes.cpp shift_counts.cpp
                 spanning_packs.cpp spread_bits.cpp strides.cpp variants.cpp waiting.cpp
                 widening.cpp width.cpp
                 work_order.cpp)

include(CheckLibraryExists)
check_library_exists(mvec _ZGVdN8v_tanhf "" SPOKE_HAS_WHOLE_LIBMVEC)
set_property(SOURCE math.cpp PROPERTY
             COMPILE_DEFINITIONS SPOKE_HAS_WHOLE_LIBMVEC=$<BOOL:${SPOKE_HAS_WHOLE_LIBMVEC}>)
set_property(SOURCE math.cpp PROPERTY SKIP_PRECOMPILE_HEADERS ON)

# Left unoptimised: the loops are specialised for each kernel before any pass merges their calls.
set(library_options -std=c++20 -O2 -Xclang -disable-llvm-passes -D__SPOKE__ -fno-math-errno
    -ffp-contract=off -fno-exceptions -fno-rtti -fno-stack-protector)
spoke_add_device_library(host library/work_loops.cpp ${library_options})
spoke_add_device_library(host_math library/math.cpp ${library_options})
