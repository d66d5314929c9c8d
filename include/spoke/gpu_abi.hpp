// What a variant of a kernel may need of a launch, on CUDA and on OpenCL.
// Users keep binaries, so this never changes: a new need gets a new word.
//
// N is an offset in the arguments.
//   "narrow"     no offset, and at most `most_narrow_items` on each axis
//   "narrow@N"   the 64-bit value there is under 2^31
//   "aligned@N"  the address there is a multiple of `alignment`
//   "rows@N"     so is the 32-bit stride there
//   "square@N=V" the 32-bit value there is V
//   "folded@A"   each thread runs `coarse_items` items, a block's length apart on axis A. In an
//                nd_range kernel the block is that much shorter than the work-group, has no later
//                axis, and holds whole sub-groups.
#pragma once

#include <cstdint>

namespace spoke::gpu_abi {

inline constexpr std::uint32_t coarse_items = 4;
inline constexpr std::uint32_t alignment = 16;
/// The last block's ids then fit 31 bits too.
inline constexpr std::uint64_t most_narrow_items = (1U << 31) - 1024 * coarse_items;

} // namespace spoke::gpu_abi
