// The table behind spoke_object::host_code: how the host plugin finds and calls compiled kernels.
// Users keep binaries, so these layouts never change: a new need gets a new version.
#pragma once

#include <spoke/sanitizer_abi.hpp>

#include <cstdint>

namespace spoke::host_abi {

inline constexpr std::uint32_t version = 2;

/// Local, scratch and private memory are each aligned to this.
inline constexpr std::uint32_t memory_alignment = 128;

/// A pack may read this far around local and scratch memory, and write back what it found.
inline constexpr std::uint32_t margin_bytes = 1024;

/// Of the scratch memory for collectives: one for each work-item and one more, rounded up so that
/// the memory can be cut into aligned regions.
constexpr std::uint64_t scratch_slots(std::uint64_t items) {
  return (items / memory_alignment + 1) * memory_alignment;
}

/// What is the same for every thread of a launch. Axis 0 varies fastest.
struct launch {
  std::uint64_t global[3], offset[3];
  std::uint64_t local[3], groups[3]; ///< of an nd_range kernel
  std::uint64_t local_bytes, scratch_bytes, private_bytes;
  /// A kernel that goes through more memory than this may write with stores that pass the cache by.
  /// The caller fences those.
  std::uint64_t streaming_bytes;
};

/// The order of an nd_range kernel's work-groups. Those with barriers tend to work on tiles, which
/// share data with the tiles above and beside them, so they go a band of rows at a time, column by
/// column. Others go row by row.
class group_order {
public:
  /// Stands at the work-group that comes `index`th.
  group_order(const launch &shape, bool has_barriers, std::uint64_t index)
      : columns_(shape.groups[0]), rows_(shape.groups[1]), band_rows_(has_barriers ? 4 : 1) {
    const std::uint64_t in_plane = index % (columns_ * rows_);
    start_band(in_plane / (columns_ * band_rows_) * band_rows_);
    const std::uint64_t in_band = in_plane - top_ * columns_;
    id[0] = in_band / (bottom_ - top_);
    id[1] = top_ + in_band % (bottom_ - top_);
    id[2] = index / (columns_ * rows_);
  }

  void advance() {
    if (++id[1] < bottom_) return;
    if (++id[0] == columns_) {
      id[0] = 0;
      id[2] += bottom_ == rows_;
      start_band(bottom_ == rows_ ? 0 : bottom_);
    }
    id[1] = top_;
  }

  std::uint64_t linear_id() const { return (id[2] * rows_ + id[1]) * columns_ + id[0]; }

  std::uint64_t id[3];

private:
  void start_band(std::uint64_t top) {
    top_ = top;
    bottom_ = top + band_rows_ < rows_ ? top + band_rows_ : rows_;
  }

  std::uint64_t columns_, rows_, band_rows_, top_, bottom_;
};

/// The bits that an entry point returns.
enum outcome : std::uint32_t {
  trapped = 1U << 0,
  /// A barrier or collective was reached by only part of a group. Only variants of one lane tell.
  partial_barrier = 1U << 1
};

/// A *pack* is `lanes` neighbouring work-items of one row (axis 0); a row's last may be partial.
///
/// Runs the packs [begin, end) of a range kernel, counted row by row, or the work-groups [begin,
/// end) of an nd_range kernel, in group_order. The three blocks of memory are the calling thread's
/// own.
using entry_point = std::uint32_t (*)(const void *arguments, const launch *shape,
                                      void *local_memory, void *group_scratch, void *private_memory,
                                      std::uint64_t begin, std::uint64_t end);

/// What a variant needs, of the processor and of the launch.
enum requirement : std::uint32_t {
  avx2 = 1U << 0,   ///< with FMA, F16C, BMI and BMI2
  avx512 = 1U << 1, ///< F, VL, BW, DQ and CD
  /// No offset, and no axis longer than max_small_extent.
  small_ids = 1U << 2,
  /// No sub-group spans two rows: a work-group has one row, or rows of whole packs.
  aligned_rows = 1U << 3,
  /// The caller knows that this variant's packs run on from one row of a work-group to the next.
  spanning_packs = 1U << 4,
  /// The caller knows that each call ends with updates for which threads contend, so makes few.
  few_calls = 1U << 5
};

inline constexpr std::uint64_t max_small_extent = (1U << 31) - 128;

/// One compiled form of a kernel.
struct variant {
  entry_point run;
  std::uint32_t requirements; ///< of `requirement`
  std::uint32_t lanes;
  /// Private memory is `thread_bytes`, then `pack_bytes` for each pack of a work-group.
  std::uint64_t thread_bytes, pack_bytes;
};

struct kernel {
  const char *symbol, *display_name;
  const variant *variants; ///< the fastest first; the last has one lane and no requirements
  std::uint32_t variant_count;
  std::uint32_t kind; ///< a pi_kernel_kind
  std::uint32_t argument_bytes, argument_alignment;
  std::uint32_t sub_group_width;
  std::uint32_t scratch_slot_bytes;
  /// Whether AddressSanitizer checks it, so that its memory must be no larger than asked for.
  std::uint32_t sanitized;
  sanitizer_abi::link *sanitizer; ///< null without -fsanitize=spoke
};

struct table {
  std::uint32_t version;
  std::uint32_t kernel_count;
  const kernel *const *kernels;
};

} // namespace spoke::host_abi
