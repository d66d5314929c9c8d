// All that the headers ask of a device. Every pointer is flat: no address space appears in a type.
//
// Atomics and fences reach the targets as LLVM's own instructions, with the scopes "singlethread",
// "subgroup", "workgroup", "device" and the system's. See __spoke_in_scope.
#pragma once

#include <cstddef>
#include <cstdint>

namespace spoke {

/// One of the first three, plus one of the rest. Real numbers are only summed.
enum group_function : std::uint8_t {
  group_sum,
  group_minimum,
  group_maximum,
  group_reduction = 0,
  group_inclusive_scan = 4,
  group_exclusive_scan = 8
};

enum class lane_function : std::uint8_t {
  sum,
  signed_minimum,
  signed_maximum,
  unsigned_minimum,
  unsigned_maximum,
  bit_and,
  bit_or,
  bit_xor
};

} // namespace spoke

// Kernel code is host code too. There spoke++ gives each intrinsic this same body.
extern "C" [[noreturn]] __attribute__((visibility("default"))) void
spoke_called_outside_kernel(const char *intrinsic);

// Headers ask __spoke_on_device() instead of testing a macro, so that one parse serves both sides.
#ifdef __SPOKE__
#define SPOKE_INTRINSIC(attribute, ...) extern "C" __attribute__((attribute)) __VA_ARGS__ noexcept
SPOKE_INTRINSIC(const, bool __spoke_on_device());
#else
#define SPOKE_INTRINSIC(attribute, ...)                                                            \
  inline __VA_ARGS__ { spoke_called_outside_kernel(__func__); }                                    \
  static_assert(true)
inline bool __spoke_on_device() noexcept { return false; }
#endif

// The optimiser may not make one call of two that differ in their literals.
#define SPOKE_UNMERGED(attribute) attribute, nomerge

// Defined by each target.

// `axis` is a literal, and axis 0 varies fastest. Ids exclude the offset. A range kernel has only
// the first three of these.
SPOKE_INTRINSIC(const, std::size_t __spoke_global_id(int /*axis*/));
SPOKE_INTRINSIC(const, std::size_t __spoke_global_size(int /*axis*/));
SPOKE_INTRINSIC(const, std::size_t __spoke_global_offset(int /*axis*/));
SPOKE_INTRINSIC(const, std::size_t __spoke_local_id(int /*axis*/));
SPOKE_INTRINSIC(const, std::size_t __spoke_local_size(int /*axis*/));
SPOKE_INTRINSIC(const, std::size_t __spoke_group_id(int /*axis*/));
SPOKE_INTRINSIC(const, std::size_t __spoke_group_count(int /*axis*/));

// The last sub-group of a work-group may be partly filled. The width is at most 64.
SPOKE_INTRINSIC(const, std::uint32_t __spoke_sub_group_width());
SPOKE_INTRINSIC(const, std::uint32_t __spoke_sub_group_size());
SPOKE_INTRINSIC(const, std::uint32_t __spoke_sub_group_id());
SPOKE_INTRINSIC(const, std::uint32_t __spoke_sub_group_count());
SPOKE_INTRINSIC(const, std::uint32_t __spoke_lane_id());
/// Gives back the answer to one of those, which the caller uses only to share out work. A kernel
/// that asks in no other way leaves the host free to choose its width.
SPOKE_INTRINSIC(const, std::uint32_t __spoke_at_any_width(std::uint32_t /*answer*/));

// Every work-item of a work-group comes to its barrier. The other three are among the lanes that
// control flow has brought to the call together. A barrier orders all memory within its group.
SPOKE_INTRINSIC(convergent, void __spoke_work_group_barrier());
SPOKE_INTRINSIC(convergent, void __spoke_sub_group_barrier());
/// The `value` of another lane. One that does not take part gives any value, harmlessly.
SPOKE_INTRINSIC(convergent,
                std::uint32_t __spoke_shuffle(std::uint32_t /*value*/, std::uint32_t /*lane*/));
/// Bit n is lane n's predicate, or 0 when no such lane takes part.
SPOKE_INTRINSIC(convergent, std::uint64_t __spoke_ballot(bool /*predicate*/));

/// The work-group's local memory, aligned to 128 bytes.
SPOKE_INTRINSIC(const, void *__spoke_local_memory());

/// Whether a work-group's items take turns on one thread, as on a CPU. A collective is then fastest
/// as a loop in one work-item, and neighbouring data is best kept to one work-item.
SPOKE_INTRINSIC(const, bool __spoke_items_share_thread());
/// Whether they also go from one barrier to the next in the order of their ids, at most 32 at a
/// time. A target that makes no such promise gives back the argument, a literal false.
SPOKE_INTRINSIC(const, bool __spoke_items_in_order(bool /*otherwise*/));
/// Only where they do, and right after a barrier: each adds its number to `sum` in that order, and
/// gets what was there. The last two are literals, and `bytes` is 4 or 8.
SPOKE_INTRINSIC(convergent,
                std::uint64_t __spoke_add_in_turn(std::uint64_t /*bits*/, void * /*sum*/,
                                                  unsigned /*bytes*/, bool /*is_real*/));

/// Local memory for collectives, apart from __spoke_local_memory and aligned to 128 bytes. It has a
/// slot for each sub-group (for each work-item where __spoke_items_share_thread), and one more.
/// `slot_bytes` is a literal. All calls in a kernel give the same memory.
SPOKE_INTRINSIC(const, void *__spoke_group_scratch(std::size_t /*slot_bytes*/));

/// The same for one collective, which may get memory of its own. It writes there, passes a barrier,
/// reads, and then releases the memory, which is a barrier only where the target needs one.
SPOKE_INTRINSIC(convergent, void *__spoke_own_scratch(std::size_t /*slot_bytes*/));
SPOKE_INTRINSIC(convergent, void __spoke_release_scratch(const void * /*scratch*/));

SPOKE_INTRINSIC(const, bool __spoke_is_local(const void * /*address*/));
SPOKE_INTRINSIC(const, bool __spoke_is_private(const void * /*address*/));

// The special units: one that multiplies tiles (see spoke/tiles.hpp), one that copies, and one that
// combines integers.

/// The others of this part may be called only if it says so, and those on tiles by all 32 lanes.
SPOKE_INTRINSIC(const, bool __spoke_has_special_units());
/// Adds to two tiles of `sums`, one above the other; to one, of doubles. `factors` has the lane's
/// words of the left tiles, column by column, and then those of the `depth` right ones, which is 1
/// or 2. The first two arguments are literals.
SPOKE_INTRINSIC(convergent, void __spoke_multiply_tiles(unsigned /*kind*/, unsigned /*depth*/,
                                                        const void * /*factors*/, void * /*sums*/));
/// Gives each lane its word of four tiles in local memory, where lane n names line n % 8 of tile
/// n / 8, aligned to 16 bytes. With the literal `transposes`, each is turned as 8 by 8 half words.
SPOKE_INTRINSIC(convergent, void __spoke_load_tiles(const void * /*line*/, bool /*transposes*/,
                                                    void * /*words*/));
/// Starts to copy from global to local memory. `bytes` is a literal 4, 8 or 16, and aligns both.
SPOKE_INTRINSIC(nothrow,
                void __spoke_start_copy(void * /*to*/, const void * /*from*/, unsigned /*bytes*/));
/// Waits for the copies that this work-item has started.
SPOKE_INTRINSIC(nothrow, void __spoke_finish_copies());
/// Combines the values of the lanes that take part. `function` is a spoke::lane_function.
SPOKE_INTRINSIC(convergent,
                std::uint32_t __spoke_reduce_lanes(std::uint32_t /*value*/, unsigned /*function*/));

// The driver's own reductions and scans over a work-group.

/// The other may be called only if it says so.
SPOKE_INTRINSIC(const, bool __spoke_has_group_functions());
/// `bits` has a real number or an unsigned integer of 4 or 8 `bytes`. The other arguments are
/// literals; `function` is a spoke::group_function.
SPOKE_INTRINSIC(convergent,
                std::uint64_t __spoke_combine_in_group(std::uint64_t /*bits*/, unsigned /*bytes*/,
                                                       bool /*is_real*/, unsigned /*function*/));

// The units that read images. `image` is the handle of a pi_texels, and `axes` a literal 2 or 3. A
// texel's channels are as pi_texels_desc has them, each in the low bits of a word.

using spoke_channels = std::uint32_t __attribute__((vector_size(16)));
/// The others of this part may be called only if it says so.
SPOKE_INTRINSIC(const, bool __spoke_has_image_units());
/// The place is within the image, whose texels have `bytes` bytes.
SPOKE_INTRINSIC(SPOKE_UNMERGED(pure),
                spoke_channels __spoke_read_texel(const void * /*image*/, unsigned /*axes*/,
                                                  int /*x*/, int /*y*/, int /*z*/,
                                                  unsigned /*bytes*/));
SPOKE_INTRINSIC(SPOKE_UNMERGED(nothrow),
                void __spoke_write_texel(void * /*image*/, unsigned /*axes*/, int /*x*/, int /*y*/,
                                         int /*z*/, unsigned /*bytes*/, spoke_channels /*texel*/));
/// `letter` is a literal: 'f' for floats, and 'i' or 'u' for signed or unsigned integers.
SPOKE_INTRINSIC(SPOKE_UNMERGED(const),
                spoke_channels __spoke_sample_texel(const void * /*image*/, unsigned /*axes*/,
                                                    float /*x*/, float /*y*/, float /*z*/,
                                                    char /*letter*/));

/// Gives back `rounded`, the bits of `value` as a bfloat16. A target may round it itself.
SPOKE_INTRINSIC(const,
                std::uint16_t __spoke_as_bfloat16(std::uint16_t /*rounded*/, float /*value*/));

#define SPOKE_MATH_UNARY(name)                                                                     \
  SPOKE_INTRINSIC(const, float __spoke_##name##_f32(float));                                       \
  SPOKE_INTRINSIC(const, double __spoke_##name##_f64(double));
#define SPOKE_MATH_BINARY(name)                                                                    \
  SPOKE_INTRINSIC(const, float __spoke_##name##_f32(float, float));                                \
  SPOKE_INTRINSIC(const, double __spoke_##name##_f64(double, double));
#define SPOKE_MATH_NATIVE(name) SPOKE_INTRINSIC(const, float __spoke_native_##name##_f32(float));
#include <spoke/math.def>

// Resolved by the shared passes, so no target sees them.

/// Gives back `address`. An __atomic_* built-in on the result has `scope`, a sycl::memory_scope,
/// if inlining makes that a constant. All other atomics have the system's scope.
SPOKE_INTRINSIC(const, void *__spoke_in_scope(const void * /*address*/, int /*scope*/));
/// A fence with an __ATOMIC_* order and such a scope. One that is not constant is the strongest.
SPOKE_INTRINSIC(nothrow, void __spoke_fence(int /*order*/, int /*scope*/));

/// Local memory that is this call's alone, after inlining. The arguments are literals.
SPOKE_INTRINSIC(convergent,
                void *__spoke_static_local(std::size_t /*bytes*/, std::size_t /*alignment*/));

/// Local memory that all calls with this `variable` share. `bytes` is a literal.
SPOKE_INTRINSIC(const,
                void *__spoke_local_variable(const void * /*variable*/, std::size_t /*bytes*/));

/// The kernel needs a device with this sycl::aspect, a literal. fp16, fp64 and atomic64 are also
/// found from the instructions.
SPOKE_INTRINSIC(nothrow, void __spoke_requires_aspect(std::uint32_t /*aspect*/));

/// Tells AddressSanitizer that no kernel may touch these bytes. Only the host target sees it.
SPOKE_INTRINSIC(nothrow, void __spoke_red_zone(const void * /*address*/, std::size_t /*bytes*/));

/// For -fsanitize=spoke, as sanitizer_abi::calls::index. Only the host target sees it.
SPOKE_INTRINSIC(SPOKE_UNMERGED(nothrow),
                void __spoke_check_index(const void * /*address*/, std::size_t /*bytes*/,
                                         int /*dimension*/, std::size_t /*index*/,
                                         std::size_t /*size*/));

// Hierarchical kernels mark their start, the bounds of each work-item scope, and the variables of
// work-group scope that are each work-item's own. Those are marked when they have been constructed,
// and a work-item asks for its copy by that address.
SPOKE_INTRINSIC(convergent, void __spoke_work_group_scope());
SPOKE_INTRINSIC(convergent, void __spoke_work_item_scope());
SPOKE_INTRINSIC(convergent, void __spoke_work_item_scope_end());
SPOKE_INTRINSIC(nothrow, void __spoke_private_variable(void * /*address*/, std::size_t /*bytes*/));
SPOKE_INTRINSIC(const, void *__spoke_private_copy(void * /*address*/));
/// A memcpy that each work-item makes, also in work-group scope. The last two are literals.
SPOKE_INTRINSIC(nothrow,
                void __spoke_copy_by_each(void * /*to*/, const void * /*from*/,
                                          std::size_t /*bytes*/, std::size_t /*alignment*/));

// The hidden fields of the argument block. `variable` is the address of a global variable, and
// `bytes` a literal.
SPOKE_INTRINSIC(const, void *__spoke_print_buffer());
/// The same buffer, for what concerns failures and is no output. Null in a kernel that has no trap.
SPOKE_INTRINSIC(const, void *__spoke_failure_buffer());
/// Global memory that is the launch's own, for the barrier of a root group.
SPOKE_INTRINSIC(const, void *__spoke_root_state());
/// Where in __spoke_local_memory the bytes begin that the launch asked for beyond its accessors.
SPOKE_INTRINSIC(const, std::size_t __spoke_dynamic_local_offset());
/// The device's sycl::ext::oneapi::experimental::architecture.
SPOKE_INTRINSIC(const, std::uint64_t __spoke_architecture());
/// Not const, since a kernel counts as using a variable even if it drops the value.
SPOKE_INTRINSIC(nothrow,
                void *__spoke_device_global(const void * /*variable*/, std::size_t /*bytes*/));
/// Not const, since a kernel bundle has a constant even if the kernel drops its value.
SPOKE_INTRINSIC(nothrow, const void *__spoke_specialization_constant(const void * /*variable*/,
                                                                     std::size_t /*bytes*/));
