// What the lowering and the loops of library/work_loops.cpp agree on.
#pragma once

#include <cstdint>

namespace spoke::compiler::host {

/// A pack stops at a barrier, and later resumes there. Barrier n is `first_barrier + 2 * n`, plus
/// one if it is a sub-group's.
enum resume_point : std::uint32_t { start, finished, first_barrier };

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
};

} // namespace spoke::compiler::host
