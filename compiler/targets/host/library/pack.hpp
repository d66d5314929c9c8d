// What the loops know about the pack that they are running.
#pragma once

#include "targets/host/pack_abi.hpp"

#include <spoke/divide_up.hpp>
#include <spoke/host_abi.hpp>

#include <array>
#include <cstddef>

namespace spoke::compiler::host {

using host_abi::launch;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

/// Ids are those of its first lane.
struct pack {
  const launch *shape;
  std::byte *local_memory, *scratch, *private_memory;
  loop_plan plan;
  std::byte *frame = private_memory;
  u64 group[3] = {}, local[3] = {}, global[3] = {};
  u32 active_lanes = 1, stopped_at = finished, outcome = 0;
  /// Where lanes stop for their sub-group: its first work-item, and the lanes that are to run.
  u32 first_item = 0;
  u64 together = 0;
  /// The work-group's values as they were at its last barrier, and as they will be at its next.
  std::array<u64, most_kept_values> kept = {}, to_keep = {};
  std::array<u64, most_fetched_blocks> fetched_up_to = {};
  u64 interior_packs = 0;
  u64 *sums_in_use = nullptr; ///< a bit for each deferred_sum
};

} // namespace spoke::compiler::host
