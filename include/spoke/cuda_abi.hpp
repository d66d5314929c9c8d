// How the CUDA plugin launches what spoke++ compiles.
// Users keep binaries, so this never changes: a new need gets a new word in the variants.
//
// A kernel has two parameters: its argument block and a `geometry`. A block of more than
// `most_direct_bytes` is in device memory, and the first parameter is its address. Local memory is
// the launch's dynamic shared memory.
//
// image::entry::variants lists words, separated by spaces:
//   "x4"      the function SYMBOL_x4 exists too. Each thread runs four items, a block's width
//             apart; in an nd_range kernel, they are of four work-groups. It needs what
//             SYMBOL_aligned does.
//   "aligned@N"  the function SYMBOL_aligned exists too. It needs the 32-bit value at each such
//             offset N of the arguments, a stride or an address, to be a multiple of `alignment`.
//   "square@N=V"  the function SYMBOL_square exists too. It needs what SYMBOL_aligned does, and
//             the 32-bit value at each such offset N to be V.
//   "waits"   each function begins with griddepcontrol.wait, so its launch may overlap the kernel
//             before it.
#pragma once

#include <cstdint>

namespace spoke::cuda_abi {

/// Axis 0 is CUDA's x.
struct geometry {
  std::uint64_t global[3], offset[3];
  /// A launch too large for one grid is several; this is where the grid's first block lies.
  std::uint64_t first_block[3];
  std::uint32_t groups[3]; ///< of an nd_range kernel
};

inline constexpr std::uint32_t most_direct_bytes = 4096 - 128;
inline constexpr std::uint32_t coarse_items = 4;
inline constexpr std::uint32_t alignment = 16;

/// In a file's PTX, a line of this and a kernel's symbol begins all that the kernel needs.
inline constexpr char kernel_heading[] = "// Kernel ";

} // namespace spoke::cuda_abi
