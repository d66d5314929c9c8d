// Which earlier accesses of a launch happen before the running work-item's next.
//
// One thread runs the launch, a work-group at a time, so one clock serves, which ticks where
// work-items synchronise. An acquire is taken to see all that anyone did before the release. That
// may hide a race, and never invents one.
#pragma once

#include "shadow.hpp"

#include <spoke/host_abi.hpp>

#include <string>

namespace spoke::host {

class ordering {
public:
  /// Without groups, each work-item is one by itself.
  ordering(const host_abi::launch &shape, bool has_groups, std::uint32_t sub_group_width);

  /// True if the work-item starts a work-group.
  bool resume(const std::array<std::uint64_t, 3> &global_id);
  void arrive(sanitizer_abi::meeting kind);
  void leave(sanitizer_abi::meeting kind);
  void fence(std::uint32_t how);
  // An atomic access may acquire before it is checked, and release after that.
  void read_atomically(const void *address, std::uint32_t how);
  void write_atomically(const void *address, std::uint32_t how);

  /// Work-items are numbered group by group.
  std::uint64_t item() const noexcept { return first_item_ + local_; }
  std::uint64_t local_item() const noexcept { return local_; }
  std::uint64_t group_size() const noexcept { return group_size_; }
  std::uint32_t now() const noexcept { return now_; }

  bool is_in_group(std::uint64_t other) const noexcept {
    return other - first_item_ < group_size();
  }
  bool is_in_sub_group(std::uint64_t other) const noexcept {
    return is_in_group(other) && (other - first_item_) / width_ == local_ / width_;
  }
  bool follows(const touch &earlier) const noexcept {
    const item_state &own = items_[local_];
    return earlier.item() == item() || earlier.time < own.sees ||
           (earlier.time < group_.opened && is_in_group(earlier.item())) ||
           (earlier.time < own.met_sub_group && is_in_sub_group(earlier.item()));
  }

  /// Its global id as SYCL writes it, and its work-group.
  std::string describe(std::uint64_t item, unsigned dimensions) const;

private:
  struct item_state {
    std::uint32_t sees = 0;      ///< all that anyone did before this time
    std::uint32_t could_see = 0; ///< the same, after an acquire fence
    std::uint32_t fenced = 0;    ///< its last release fence
    std::uint32_t arrived = 0, met_sub_group = 0;
  };
  struct meeting_place {
    std::uint32_t opened = 0;
    std::uint32_t brought = 0, shared = 0; ///< the most that arrivals see: now, and when it opened
  };

  std::uint32_t tick();
  meeting_place &place_of(sanitizer_abi::meeting kind) {
    return kind == sanitizer_abi::work_group ? group_ : sub_groups_[local_ / width_];
  }

  std::array<std::uint64_t, 3> size_, count_, offset_;
  const std::uint64_t group_size_;
  const bool has_groups_;
  const std::uint32_t width_;
  std::uint64_t first_item_ = UINT64_MAX, local_ = 0;
  std::uint32_t now_ = 1;
  std::vector<item_state> items_;
  meeting_place group_;
  std::vector<meeting_place> sub_groups_;
  std::unordered_map<const void *, std::uint32_t> released_; ///< when, by the atomic's address
};

} // namespace spoke::host
