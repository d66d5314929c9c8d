#include "schedule.hpp"

#include <boost/context/fiber.hpp>
#include <boost/context/pooled_fixedsize_stack.hpp>

#include <cstdio>
#include <cstdlib>
#include <vector>

namespace serial {
namespace {

using boost::context::fiber;

struct meeting_place {
  u32 arrived = 0, round = 0;
  /// The first to leave may offer again before the last has read, so rounds alternate.
  std::vector<u64> offers[2];
};

struct work_group {
  meeting_place whole;
  /// By the id of the sub-group's first member.
  std::vector<meeting_place> sub_groups;
  fiber *scheduler = nullptr;
  u32 running = 0;
  bool has_advanced = false;
};

work_group current;

} // namespace

void run_each(schedule order, u32 count, callback body) {
  for (u32 step = 0; step < count; ++step) body(order.backwards ? count - 1 - step : step);
}

void run_together(schedule order, u32 count, callback body) {
  static boost::context::pooled_fixedsize_stack stacks(128 * 1024);
  current = {.whole = {}, .sub_groups = std::vector<meeting_place>(count)};
  std::vector<fiber> items;
  items.reserve(count);
  for (u32 id = 0; id < count; ++id)
    items.emplace_back(std::allocator_arg, stacks, [&body, id](fiber &&scheduler) {
      current.scheduler = &scheduler;
      body(id);
      current.has_advanced = true;
      return std::move(scheduler);
    });
  while (std::ranges::any_of(items, [](const fiber &item) { return bool(item); })) {
    current.has_advanced = false;
    run_each(order, count, [&](u32 id) {
      current.running = id;
      if (items[id]) items[id] = std::move(items[id]).resume();
    });
    if (current.has_advanced) continue;
    std::fputs("only part of a group reached a barrier or group function\n", stderr);
    std::abort();
  }
}

const u64 *meet(team members, u64 offer) {
  meeting_place &place = members.is_sub_group ? current.sub_groups[members.first] : current.whole;
  const u32 round = place.round;
  std::vector<u64> &offers = place.offers[round % 2];
  offers.resize(members.size);
  offers[current.running - members.first] = offer;
  current.has_advanced = true;
  if (++place.arrived == members.size) place.arrived = 0, ++place.round;
  fiber *const scheduler = current.scheduler;
  while (place.round == round) *scheduler = std::move(*scheduler).resume();
  current.scheduler = scheduler;
  return offers.data();
}

} // namespace serial
