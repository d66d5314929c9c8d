// What the lowering and the loops of library/work_loops.cpp agree on.
#pragma once

#include <cstdint>

namespace spoke::compiler::host {

/// A pack stops at a barrier, and later resumes there. Stop n is `first_stop + 4 * n`, plus its
/// kind. A form that has an interior has no stops, and two other ways in.
enum resume_point : std::uint32_t {
  start,
  finished,
  measure_interior, ///< only tells how many packs, from this one along its row, lie at no edge
  interior,         ///< runs a full pack that is one of those
  first_stop
};

/// All but the first are a sub-group's, and occur only where each lane is a pack of its own.
enum class stop_kind : std::uint8_t {
  work_group,
  collective, ///< needs every lane that will come
  access,     ///< only keeps the lanes' accesses of memory in step
  poll        ///< the lane has found that it must wait for another
};

constexpr stop_kind kind_of(std::uint32_t point) {
  return point < first_stop ? stop_kind::work_group : stop_kind(point % 4);
}

/// The start of a pack's private memory. Values that live across barriers follow.
struct frame_header {
  std::uint32_t resume_at;
  std::uint32_t offered; ///< to the other lanes, where each is a pack of its own
};

/// Of those that cross a barrier and are the same for a whole work-group.
inline constexpr unsigned most_kept_values = 8;

/// Of the accesses whose next work-group's block is prefetched.
inline constexpr unsigned most_fetched_blocks = 4;

/// The sums that a thread has yet to add, at the end of its private memory.
struct deferred_sum {
  std::uint64_t place; ///< the address, plus 1 for a sum of 64 bits
  std::uint64_t amount;
};
inline constexpr std::uint64_t deferred_sum_count = 4096,
                               deferred_sum_bytes = (deferred_sum_count + 1) * sizeof(deferred_sum);

/// The constants of one variant of a kernel.
struct loop_plan {
  std::uint64_t dimensions, lanes, sub_group_width, pack_bytes;
  std::uint64_t has_barriers;
  std::uint64_t copies_for_full_packs; ///< whether full packs get code of their own, with no mask
  std::uint64_t spans_rows;            ///< whether the form takes a work-group for one row
  std::uint64_t has_interior, moves_as_one, defers_sums, wants_bands,
      wants_bricks; ///< see passes.hpp
};

} // namespace spoke::compiler::host
