// The loops that run a kernel's packs, and the intrinsics as those loops answer them: a call of
// __spoke_NAME(...) becomes one of __spoke_host_NAME(pack, ...). All of it is inlined.
#include "targets/host/library/row_order.hpp"
#include "targets/host/library/sum_table.hpp"

#include <algorithm>

using namespace spoke::compiler::host;
using spoke::divide_up;

using pack_function = void (*)(const void *arguments, pack *, u32 resume_at);
/// Calls __spoke_run_round with `resume_at` as a constant, so that each region has a loop of its
/// own.
using round_function = u32 (*)(const void *arguments, pack *, u32 resume_at);

namespace {

u64 group_size(const pack &p) { return p.shape->local[0] * p.shape->local[1] * p.shape->local[2]; }
u64 local_index(const pack &p) {
  return (p.local[2] * p.shape->local[1] + p.local[1]) * p.shape->local[0] + p.local[0];
}
frame_header &header(std::byte *frame) { return *reinterpret_cast<frame_header *>(frame); }
bool is_within(const void *address, const void *begin, u64 bytes) {
  return reinterpret_cast<u64>(address) - reinterpret_cast<u64>(begin) < bytes;
}

u64 count_interior_packs(const void *arguments, pack &p, pack_function body) {
  body(arguments, &p, measure_interior);
  return p.interior_packs;
}

void run_pack(const void *arguments, pack &p, pack_function body, u32 resume_at) {
  if (!p.plan.has_interior)
    body(arguments, &p, resume_at);
  else if (p.active_lanes == p.plan.lanes && count_interior_packs(arguments, p, body)) [[likely]]
    body(arguments, &p, interior);
  else
    body(arguments, &p, start);
}

template <bool FullPacks>
u32 run_round(const void *arguments, pack &p, pack_function body, u32 resume_at) {
  const u64 dimensions = p.plan.spans_rows ? 1 : p.plan.dimensions;
  const u64 size[3] = {p.plan.spans_rows ? group_size(p) : p.shape->local[0],
                       dimensions > 1 ? p.shape->local[1] : 1,
                       dimensions > 2 ? p.shape->local[2] : 1};
  __builtin_assume(size[0] > 0 && size[1] > 0 && size[2] > 0);
  const bool may_part = p.plan.has_barriers && !p.plan.moves_as_one;
  u32 latest = finished, earliest = ~0U;
  p.frame = p.private_memory;
  for (p.local[2] = 0; p.local[2] < size[2]; ++p.local[2])
    for (p.local[1] = 0; p.local[1] < size[1]; ++p.local[1])
#pragma clang loop unroll(disable) vectorize(disable)
      for (p.local[0] = 0; p.local[0] < size[0]; p.local[0] += p.plan.lanes) {
        p.global[0] = p.group[0] * size[0] + p.local[0];
        p.global[1] = p.group[1] * size[1] + p.local[1];
        p.global[2] = p.group[2] * size[2] + p.local[2];
        p.active_lanes = FullPacks ? p.plan.lanes : std::min(p.plan.lanes, size[0] - p.local[0]);
        u32 point = resume_at == start || !may_part ? resume_at : header(p.frame).resume_at;
        if (point == resume_at) {
          p.stopped_at = finished;
          run_pack(arguments, p, body, resume_at);
          point = p.stopped_at;
          if (may_part) header(p.frame).resume_at = point;
        }
        latest = may_part ? std::max(latest, point) : point;
        earliest = may_part ? std::min(earliest, point) : point;
        p.frame += p.plan.pack_bytes;
      }
  p.kept = p.to_keep;
  if (p.plan.lanes == 1 && latest != earliest) p.outcome |= spoke::host_abi::partial_barrier;
  return latest;
}

std::byte *frame_of(const pack &p, u32 lane) {
  return p.private_memory + (p.first_item + lane) * p.plan.pack_bytes;
}

/// Chooses where a sub-group goes on. Stops are numbered in the order of the code, so at the
/// earliest one the lanes that are behind catch up.
class step_order {
public:
  /// `finished` if all lanes wait for the work-group or have ended.
  u32 next(const pack &p, u32 lanes) {
    u32 earliest = none, latest = 0;
#pragma clang loop unroll(disable) vectorize(disable)
    for (u32 lane = 0; lane < lanes; ++lane)
      if (const u32 point = header(frame_of(p, lane)).resume_at;
          kind_of(point) != stop_kind::work_group) {
        earliest = std::min(earliest, point);
        latest = std::max(latest, point);
      }
    if (earliest == none) return finished;
    if (earliest == latest) polls_ = 0;
    if (kind_of(earliest) != stop_kind::poll) return earliest;
    ++polls_;
    if (polls_ < patience || polls_ % 2) return earliest;

    // The pollers may be waiting for a lane that they hold back. Each later stop gets a turn, but
    // none may pass a collective without them.
    u32 other = none;
#pragma clang loop unroll(disable) vectorize(disable)
    for (u32 lane = 0; lane < lanes; ++lane)
      if (const u32 point = header(frame_of(p, lane)).resume_at;
          point > std::max(earliest, last_turn_) && kind_of(point) >= stop_kind::access)
        other = std::min(other, point);
    last_turn_ = other == none ? 0 : other;
    return other == none ? earliest : other;
  }

private:
  static constexpr u32 none = ~0U, patience = 32;
  u32 polls_ = 0; ///< since the lanes were last all at one stop
  u32 last_turn_ = 0;
};

/// Runs each sub-group in turn up to the work-group's next barrier, and returns that.
u32 run_sub_groups(const void *arguments, pack &p, round_function round, u32 resume_at) {
  u32 latest = finished, earliest = ~0U;
  for (p.first_item = 0; p.first_item < group_size(p); p.first_item += p.plan.sub_group_width) {
    const u32 lanes = std::min(p.plan.sub_group_width, group_size(p) - p.first_item);
    step_order order;
    for (u32 point = resume_at; point != finished; point = order.next(p, lanes)) {
      p.together = 0;
#pragma clang loop unroll(disable) vectorize(disable)
      for (u32 lane = 0; lane < lanes; ++lane)
        p.together |= u64{point == start || header(frame_of(p, lane)).resume_at == point} << lane;
      round(arguments, &p, point);
    }
#pragma clang loop unroll(disable) vectorize(disable)
    for (u32 lane = 0; lane < lanes; ++lane) {
      latest = std::max(latest, header(frame_of(p, lane)).resume_at);
      earliest = std::min(earliest, header(frame_of(p, lane)).resume_at);
    }
  }
  if (latest != earliest) p.outcome |= spoke::host_abi::partial_barrier;
  return latest;
}

template <bool BySubGroups>
u32 run_groups(const void *arguments, pack p, u64 begin, u64 end, round_function round) {
  sum_bits sums;
  start_sums(p, sums);
  spoke::host_abi::group_order order(*p.shape, p.plan.has_barriers, begin);
  for (u64 index = begin; index < end; ++index, order.advance()) {
    p.group[0] = order.id[0], p.group[1] = order.id[1], p.group[2] = order.id[2];
    for (u32 point = start; point != finished;)
      point =
          BySubGroups ? run_sub_groups(arguments, p, round, point) : round(arguments, &p, point);
  }
  return finish(p);
}

/// Runs the pack, and those below it in so many rows.
void run_column(const void *arguments, pack &p, pack_function body, u64 rows) {
  const u64 top = p.global[1];
#pragma clang loop unroll(disable) vectorize(disable)
  do run_pack(arguments, p, body, start);
  while (p.plan.wants_bands && ++p.global[1] < top + rows);
  p.global[1] = top;
}

void run_columns(const void *arguments, pack &p, pack_function body, u64 stop, u64 rows) {
  const u64 lanes = p.plan.lanes;
  u64 &x = p.global[0];
  if (p.plan.copies_for_full_packs)
    for (p.active_lanes = lanes; x + lanes <= stop; x += lanes)
      run_column(arguments, p, body, rows);
#pragma clang loop unroll(disable) vectorize(disable)
  for (; x < stop; x += lanes) {
    p.active_lanes = std::min(lanes, stop - x);
    run_column(arguments, p, body, rows);
  }
}

/// Runs a row up to `stop`, for a form that has an interior.
void run_between_edges(const void *arguments, pack &p, pack_function body, u64 stop) {
  const u64 lanes = p.plan.lanes;
#pragma clang loop unroll(disable) vectorize(disable)
  for (u64 &x = p.global[0]; x < stop;) {
    u64 packs = std::min(count_interior_packs(arguments, p, body), (stop - x) / lanes);
    p.active_lanes = packs ? lanes : std::min(lanes, stop - x);
    if (packs == 0) body(arguments, &p, start), x += lanes;
#pragma clang loop unroll(disable) vectorize(disable)
    for (; packs > 0; --packs, x += lanes) body(arguments, &p, interior);
  }
}

} // namespace

extern "C" {

/// Runs the work-group's packs that stand at `resume_at`, and returns the point to resume at next.
u32 __spoke_run_round(const void *arguments, pack *p, u32 resume_at, pack_function body) {
  if (p->plan.copies_for_full_packs && p->shape->local[0] % p->plan.lanes == 0)
    return run_round<true>(arguments, *p, body, resume_at);
  return run_round<false>(arguments, *p, body, resume_at);
}

u32 __spoke_run_groups(const void *arguments, const launch *shape, std::byte *local_memory,
                       std::byte *scratch, std::byte *private_memory, u64 begin, u64 end,
                       round_function round, const loop_plan *plan) {
  return run_groups<false>(arguments, {shape, local_memory, scratch, private_memory, *plan}, begin,
                           end, round);
}

// These two take the place of those two where lanes stop for their sub-group.

u32 __spoke_run_lanes(const void *arguments, pack *p, u32 resume_at, pack_function body) {
  const u32 row = p->shape->local[0], rows = p->shape->local[1];
#pragma clang loop unroll(disable) vectorize(disable)
  for (u64 left = p->together; left != 0; left &= left - 1) {
    const u32 lane = __builtin_ctzll(left), item = p->first_item + lane;
    const u32 own_row = p->plan.dimensions > 1 ? item / row : 0;
    p->local[0] = item - own_row * row;
    p->local[2] = p->plan.dimensions > 2 ? own_row / rows : 0;
    p->local[1] = own_row - p->local[2] * rows;
    p->global[0] = p->group[0] * row + p->local[0];
    p->global[1] = p->group[1] * rows + p->local[1];
    p->global[2] = p->group[2] * p->shape->local[2] + p->local[2];
    p->frame = frame_of(*p, lane);
    p->stopped_at = finished;
    body(arguments, p, resume_at);
    header(p->frame).resume_at = p->stopped_at;
  }
  return resume_at;
}

u32 __spoke_run_sub_groups(const void *arguments, const launch *shape, std::byte *local_memory,
                           std::byte *scratch, std::byte *private_memory, u64 begin, u64 end,
                           round_function round, const loop_plan *plan) {
  return run_groups<true>(arguments, {shape, local_memory, scratch, private_memory, *plan}, begin,
                          end, round);
}

u32 __spoke_run_range(const void *arguments, const launch *shape, std::byte *local_memory,
                      std::byte *scratch, std::byte *private_memory, u64 begin, u64 end,
                      pack_function body, const loop_plan *plan) {
  pack p{shape, local_memory, scratch, private_memory, *plan};
  const u64 lanes = p.plan.lanes, length = shape->global[0], row_packs = divide_up(length, lanes);
  u64 &x = p.global[0] = begin % row_packs * lanes;
  row_order order(p, begin / row_packs);
  sum_bits sums;
  start_sums(p, sums);
  for (u64 left = end - begin; left > 0; x = 0) {
    constexpr u64 band_rows = 16;
    const u64 packs = std::min(left, row_packs - x / lanes);
    const u64 stop = std::min(x + packs * lanes, length);
    const u64 rows = p.plan.wants_bands && packs == row_packs
                         ? std::min(std::min(band_rows, left / packs), order.bottom() - p.global[1])
                         : 1;
    left -= rows * packs;
    if (p.plan.has_interior && !p.plan.wants_bands)
      run_between_edges(arguments, p, body, stop);
    else
      run_columns(arguments, p, body, stop, rows);
    order.advance(rows);
  }
  return finish(p);
}

u32 __spoke_run_task(const void *arguments, const launch *shape, std::byte *local_memory,
                     std::byte *scratch, std::byte *private_memory, u64, u64, pack_function body,
                     const loop_plan *plan) {
  pack p{shape, local_memory, scratch, private_memory, *plan};
  sum_bits sums;
  start_sums(p, sums);
  body(arguments, &p, start);
  return finish(p);
}

u64 __spoke_host_global_id(pack *p, int axis) { return p->global[axis]; }
u64 __spoke_host_global_size(pack *p, int axis) { return p->shape->global[axis]; }
u64 __spoke_host_global_offset(pack *p, int axis) { return p->shape->offset[axis]; }
u64 __spoke_host_local_id(pack *p, int axis) { return p->local[axis]; }
u64 __spoke_host_local_size(pack *p, int axis) { return p->shape->local[axis]; }
u64 __spoke_host_group_id(pack *p, int axis) { return p->group[axis]; }
u64 __spoke_host_group_count(pack *p, int axis) { return p->shape->groups[axis]; }

u32 __spoke_host_lane_id(pack *p) { return local_index(*p) % p->plan.sub_group_width; }
u32 __spoke_host_sub_group_id(pack *p) { return local_index(*p) / p->plan.sub_group_width; }
u32 __spoke_host_sub_group_count(pack *p) {
  return divide_up(group_size(*p), p->plan.sub_group_width);
}
u32 __spoke_host_sub_group_size(pack *p) {
  const u64 width = p->plan.sub_group_width;
  return std::min(width, group_size(*p) - __spoke_host_sub_group_id(p) * width);
}

void *__spoke_host_local_memory(pack *p) { return p->local_memory; }
void *__spoke_host_group_scratch(pack *p, u64) { return p->scratch; }
bool __spoke_host_is_local(pack *p, const void *address) {
  return is_within(address, p->local_memory, p->shape->local_bytes);
}
bool __spoke_host_is_private(pack *p, const void *address) {
  // The lowering keeps far less than this on the stack.
  constexpr u64 stack_bytes = 256 * 1024;
  const u64 top = reinterpret_cast<u64>(__builtin_frame_address(0));
  return top - reinterpret_cast<u64>(address) < stack_bytes ||
         is_within(address, p->private_memory, p->shape->private_bytes);
}

// The lowering's own intrinsics.

u32 __spoke_host_active_lanes(pack *p) { return p->active_lanes; }
void *__spoke_host_frame(pack *p) { return p->frame; }
/// After the regions that have so many bytes for each work-item.
void *__spoke_host_scratch_region(pack *p, u64 earlier_bytes) {
  return p->scratch + earlier_bytes * spoke::host_abi::scratch_slots(group_size(*p));
}
bool __spoke_host_outgrows_cache(pack *p, u64 item_bytes) {
  const launch &shape = *p->shape;
  return shape.global[0] * shape.global[1] * shape.global[2] > shape.streaming_bytes / item_bytes;
}
void __spoke_host_interior_packs(pack *p, u64 count) { p->interior_packs = count; }
void __spoke_host_keep_value(pack *p, u32 index, u64 value) { p->to_keep[index] = value; }
u64 __spoke_host_kept_value(pack *p, u32 index) { return p->kept[index]; }

/// Fetches so many more bytes of the block that lies `distance` after the one that `address` is in.
/// Memory gives them faster in their own order than in that of a strided loop.
void __spoke_host_fetch_block(pack *p, u32 index, const void *address, u64 distance, u64 bytes) {
  u64 &next = p->fetched_up_to[index];
  const u64 here = reinterpret_cast<u64>(address);
  if (next - here > 2 * distance) [[unlikely]]
    next = here + distance;
  // Blocks tend to lie a power of two apart, and would share the first cache's sets.
  constexpr int into_second_cache = 2;
  __builtin_prefetch(reinterpret_cast<const void *>(next), 0, into_second_cache);
  next += bytes;
}

void __spoke_host_add_later(pack *p, void *address, u64 amount, u32 bytes) {
  add_later(*p, address, amount, bytes);
}

void __spoke_host_suspend(pack *p, u32 point) { p->stopped_at = point; }
/// An assertion has counted itself, so this only makes sure that the count is not 0.
void __spoke_host_trap(pack *p, u32 *failures) {
  __atomic_fetch_max(failures, 1, __ATOMIC_RELAXED);
  p->outcome |= spoke::host_abi::trapped;
}

void __spoke_host_offer(pack *p, u32 value) { header(p->frame).offered = value; }
u32 __spoke_host_offered_by(pack *p, u32 lane) {
  lane %= p->plan.sub_group_width;
  return p->together >> lane & 1 ? header(frame_of(*p, lane)).offered : 0;
}
u64 __spoke_host_offered_bits(pack *p) {
  u64 bits = 0;
#pragma clang loop unroll(disable) vectorize(disable)
  for (u32 lane = 0; lane < p->plan.sub_group_width; ++lane)
    bits |= u64{__spoke_host_offered_by(p, lane)} << lane;
  return bits;
}
}
