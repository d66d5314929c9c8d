// A value for each index from 0 up, kept as runs of equal values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>

namespace sycl::detail {

/// The end of a map's last run.
inline constexpr std::size_t unbounded = SIZE_MAX;

struct interval {
  std::size_t begin = 0, end = 0;
  bool operator==(const interval &) const = default;
};

/// One that has the same value everywhere allocates nothing.
template <typename Value> class interval_map {
public:
  /// Calls `visit(interval, const Value &)` for each run's part within `wanted`.
  template <typename Visitor> void visit(interval wanted, Visitor &&visit) const {
    if (wanted.begin >= wanted.end) return;
    if (later_.empty()) return visit(wanted, first_);
    visit_runs(wanted, visit);
  }

  /// Calls `change(Value &)` for the runs of `wanted`, and joins those that have become equal.
  template <typename Change> void update(interval wanted, Change &&change) {
    if (wanted.begin >= wanted.end) return;
    if (later_.empty() && wanted == interval{0, unbounded}) return change(first_);
    update_runs(wanted, change);
  }

  bool operator==(const interval_map &) const = default;

private:
  using iterator = typename std::map<std::size_t, Value>::iterator;

  // Most maps have one run, so the rest is kept out of their way.

  template <typename Visitor>
  [[gnu::noinline]] void visit_runs(interval wanted, Visitor &visit) const {
    auto next = later_.upper_bound(wanted.begin);
    const Value *value = next == later_.begin() ? &first_ : &std::prev(next)->second;
    for (; next != later_.end() && next->first < wanted.end; ++next) {
      visit(interval{wanted.begin, next->first}, *value);
      wanted.begin = next->first;
      value = &next->second;
    }
    visit(wanted, *value);
  }

  template <typename Change> [[gnu::noinline]] void update_runs(interval wanted, Change &change) {
    const auto last = wanted.end == unbounded ? later_.end() : split_at(wanted.end);
    if (wanted.begin == 0) change(first_);
    auto run = wanted.begin == 0 ? later_.begin() : split_at(wanted.begin);
    while (run != last) {
      change(run->second);
      run = join_to_previous(run);
    }
    if (last != later_.end()) join_to_previous(last);
  }

  const Value &before(iterator run) const {
    return run == later_.begin() ? first_ : std::prev(run)->second;
  }

  iterator split_at(std::size_t index) {
    const iterator next = later_.lower_bound(index);
    if (next != later_.end() && next->first == index) return next;
    return later_.emplace_hint(next, index, before(next));
  }

  /// Gives the next run.
  iterator join_to_previous(iterator run) {
    return before(run) == run->second ? later_.erase(run) : std::next(run);
  }

  Value first_{};
  std::map<std::size_t, Value> later_; ///< by first index
};

} // namespace sycl::detail
