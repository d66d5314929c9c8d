// What the lowering and the loops of library/work_loops.cpp agree on.
#pragma once

#include <cstdint>

namespace spoke::compiler::host {

/// A pack stops at a barrier, and later resumes there. Stop n is `first_stop + 4 * n`, plus its
/// kind.
enum resume_point : std::uint32_t { start, finished, first_stop = 4 };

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

/// The constants of one variant of a kernel.
struct loop_plan {
  std::uint64_t dimensions, lanes, sub_group_width, pack_bytes;
  std::uint64_t has_barriers;
  std::uint64_t copies_for_full_packs; ///< whether full packs get code of their own, with no mask
  std::uint64_t spans_rows;            ///< whether the form takes a work-group for one row
};

} // namespace spoke::compiler::host
