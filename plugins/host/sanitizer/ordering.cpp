#include "ordering.hpp"

#include <spoke/divide_up.hpp>

#include <cstdio>
#include <cstdlib>

namespace spoke::host {

namespace abi = sanitizer_abi;

ordering::ordering(const host_abi::launch &shape, bool has_groups, std::uint32_t sub_group_width)
    : size_(has_groups ? std::to_array(shape.local) : std::array<std::uint64_t, 3>{1, 1, 1}),
      count_(std::to_array(has_groups ? shape.groups : shape.global)),
      offset_(std::to_array(shape.offset)), group_size_(size_[0] * size_[1] * size_[2]),
      has_groups_(has_groups), width_(sub_group_width), items_(group_size_),
      sub_groups_(divide_up(items_.size(), width_)) {}

std::uint32_t ordering::tick() {
  if (now_ == UINT32_MAX) {
    std::fputs("Spoke: -fsanitize=spoke follows up to 2^32 barriers and releases in a launch\n",
               stderr);
    std::abort();
  }
  return ++now_;
}

bool ordering::resume(const std::array<std::uint64_t, 3> &global_id) {
  std::uint64_t group = 0;
  local_ = 0;
  for (const int axis : {2, 1, 0}) {
    group = group * count_[axis] + global_id[axis] / size_[axis];
    local_ = local_ * size_[axis] + global_id[axis] % size_[axis];
  }
  if (group * group_size() == first_item_) return false;
  first_item_ = group * group_size();
  std::ranges::fill(items_, item_state());
  std::ranges::fill(sub_groups_, group_ = {});
  return true;
}

void ordering::arrive(abi::meeting kind) {
  item_state &own = items_[local_];
  meeting_place &place = place_of(kind);
  own.arrived = now_;
  // A barrier is a fence too.
  place.brought = std::max({place.brought, own.sees, own.could_see});
}

void ordering::leave(abi::meeting kind) {
  item_state &own = items_[local_];
  meeting_place &place = place_of(kind);
  // The first to leave opens it, and may be at the next meeting before the others have left.
  if (own.arrived >= place.opened) place.opened = tick(), place.shared = place.brought;
  own.sees = std::max(own.sees, place.shared);
  if (kind == abi::sub_group) own.met_sub_group = place.opened;
}

void ordering::fence(std::uint32_t how) {
  item_state &own = items_[local_];
  if (how & abi::acquires) own.sees = std::max(own.sees, own.could_see);
  if (how & abi::releases) own.fenced = tick();
}

void ordering::read_atomically(const void *address, std::uint32_t how) {
  const auto found = released_.find(address);
  if (found == released_.end()) return;
  item_state &own = items_[local_];
  std::uint32_t &known = how & abi::acquires ? own.sees : own.could_see;
  known = std::max(known, found->second);
}

void ordering::write_atomically(const void *address, std::uint32_t how) {
  const std::uint32_t time = how & abi::releases ? tick() : items_[local_].fenced;
  if (time) released_[address] = std::max(released_[address], time);
}

std::string ordering::describe(std::uint64_t item, unsigned dimensions) const {
  std::uint64_t group = item / group_size(), local = item % group_size();
  std::string global_id, group_id;
  for (unsigned axis = 0; axis < dimensions; ++axis) {
    const std::uint64_t own = group % count_[axis];
    const std::string comma = axis ? ", " : "";
    global_id.insert(0, std::to_string(offset_[axis] + own * size_[axis] + local % size_[axis]) +
                            comma);
    group_id.insert(0, std::to_string(own) + comma);
    group /= count_[axis], local /= size_[axis];
  }
  return "work-item {" + global_id + "}" + (has_groups_ ? " of group {" + group_id + "}" : "");
}

} // namespace spoke::host
