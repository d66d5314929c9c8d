// How long anything at all ran, given when each thing did.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>

namespace sycl::detail {

class busy_time {
public:
  /// They come roughly in order. What lies before thousands of gaps that came earlier is left out.
  void add(std::uint64_t start, std::uint64_t end) {
    first_ = std::min(first_, start);
    start = std::max(start, forgotten_until_);
    if (end < start) return;
    auto next = spans_.upper_bound(start);
    if (next != spans_.begin() && std::prev(next)->second >= start) --next;
    for (; next != spans_.end() && next->first <= end; next = spans_.erase(next)) {
      start = std::min(start, next->first);
      end = std::max(end, next->second);
      busy_ -= next->second - next->first;
    }
    spans_.emplace(start, end);
    busy_ += end - start;
    if (spans_.size() > most_spans) forgotten_until_ = spans_.extract(spans_.begin()).mapped();
  }

  std::uint64_t busy() const noexcept { return busy_; }
  /// From the first start to the last end.
  std::uint64_t whole() const noexcept {
    return spans_.empty() ? 0 : spans_.rbegin()->second - first_;
  }

private:
  static constexpr std::size_t most_spans = 1 << 16;

  std::map<std::uint64_t, std::uint64_t> spans_; ///< each end by its start; none touch
  std::uint64_t first_ = UINT64_MAX, forgotten_until_ = 0, busy_ = 0;
};

} // namespace sycl::detail
