// Refuses sizes that no work can have, such as a negative number's. Rounding them up would wrap
// around, and the work would seem to be done.
#pragma once

#include "common/entry.hpp"

#include <cstdint>

namespace spoke::plugin {

inline constexpr std::uint64_t largest_size = PTRDIFF_MAX;

/// a * b + c, or largest_size + 1 if it is more than largest_size.
inline std::uint64_t bounded(std::uint64_t a, std::uint64_t b, std::uint64_t c = 0) {
  std::uint64_t result = 0;
  const bool wraps =
      __builtin_mul_overflow(a, b, &result) || __builtin_add_overflow(result, c, &result);
  return wraps || result > largest_size ? largest_size + 1 : result;
}

inline void check_sizes(const pi_geometry &geometry) {
  const auto &[x, y, z] = geometry.global;
  if (bounded(bounded(x, y), z) > largest_size) [[unlikely]]
    throw error(PI_ERROR_LAUNCH_SHAPE,
                "a kernel can have at most 2^63 - 1 work-items; was a size negative?");
}

inline void check_sizes(const pi_launch &launch) {
  check_sizes(launch.geometry);
  if (launch.local_bytes > largest_size) [[unlikely]]
    throw error(PI_ERROR_OUT_OF_MEMORY, "the kernel needs " + std::to_string(launch.local_bytes) +
                                            " bytes of local memory; was a size negative?");
}

inline void check_extent(const void *start, std::uint64_t bytes, const char *what) {
  if (bytes > largest_size || bytes > UINTPTR_MAX - reinterpret_cast<std::uintptr_t>(start))
    throw error(PI_ERROR_INVALID,
                std::string(what) + " is larger than any memory; was a size negative?");
}

inline void check_sizes(const pi_copy &copy) {
  if (copy.bytes == 0 || copy.rows == 0 || copy.slices == 0) return;
  const auto extent = [&](std::size_t row_pitch, std::size_t slice_pitch) {
    return bounded(copy.slices - 1, slice_pitch, bounded(copy.rows - 1, row_pitch, copy.bytes));
  };
  check_extent(nullptr, bounded(bounded(copy.bytes, copy.rows), copy.slices), "a copy");
  check_extent(copy.to, extent(copy.to_row_pitch, copy.to_slice_pitch), "a copy");
  check_extent(copy.from, extent(copy.from_row_pitch, copy.from_slice_pitch), "a copy");
}

inline void check_sizes(const pi_fill &fill) {
  if (fill.pattern_bytes == 0) throw error(PI_ERROR_INVALID, "a fill's pattern is empty");
  check_extent(fill.to, fill.bytes, "a fill");
  // As a count times the pattern's size may be, once it has wrapped.
  if (fill.bytes % fill.pattern_bytes != 0)
    throw error(PI_ERROR_INVALID, "a fill's size is no multiple of its pattern's");
}

/// The size of a block with room to align `bytes`, where blocks are aligned to `natural`.
inline std::size_t padded_size(std::size_t bytes, std::size_t alignment, std::size_t natural) {
  const std::uint64_t padded = bounded(bytes, 1, alignment > natural ? alignment : 0);
  if (padded > largest_size)
    throw error(PI_ERROR_OUT_OF_MEMORY, "no memory holds " + std::to_string(bytes) +
                                            " bytes that are aligned to " +
                                            std::to_string(alignment));
  return padded;
}

} // namespace spoke::plugin
