// How the CUDA plugin launches what spoke++ compiles.
// Users keep binaries, so this never changes: a new need gets a new word in the variants.
//
// A kernel has two parameters: its argument block and `launch_facts`. A block of more than
// `most_direct_bytes` is in device memory, and the first parameter is its address. Local memory is
// the launch's dynamic shared memory.
//
// image::entry::variants lists words, separated by spaces. N is an offset in the arguments. Every
// function but SYMBOL itself needs the "narrow", "aligned" and "rows" words of spoke/gpu_abi.hpp to
// hold, except that SYMBOL_distinct does without the last.
//
// These say which other functions there are:
//   "usual"      SYMBOL_usual, which needs nothing more.
//   "read@N", "written@N"  SYMBOL_distinct. Each written pointer must be of an allocation that no
//                other listed pointer is of.
//   "deep"       SYMBOL_deep, which needs nothing more either. It is for launches with few threads.
//   "square@N=V" SYMBOL_square, which needs those words to hold too.
//   "x4"         SYMBOL_x4. Each thread runs four items, a block's width apart; in an nd_range
//                kernel, they are of four work-groups.
//   "folded@A"   SYMBOL_folded, which needs what SYMBOL_square does.
//
// Each word such as "over=s8" names a divisor of spoke/divisor.hpp. Their reciprocals follow the
// geometry, in the order of the words.
//
// With "ungrouped", blocks of any shape will do for a function with one item for each thread, if
// they cover the launch: exactly, in an nd_range kernel. `geometry::groups` must then count them.
//
// With "waits", each function begins with griddepcontrol.wait, so its launch may overlap the kernel
// before it.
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

inline constexpr std::uint32_t most_divisors = 5;

/// A function that needs no reciprocal takes only the geometry.
struct launch_facts {
  geometry shape;
  std::uint64_t reciprocals[most_divisors];
};

inline constexpr std::uint32_t most_direct_bytes = 4096 - sizeof(launch_facts);
static_assert(most_direct_bytes == 3968);

/// In a file's PTX, a line of this and a kernel's symbol begins all that the kernel needs.
inline constexpr char kernel_heading[] = "// Kernel ";

} // namespace spoke::cuda_abi
