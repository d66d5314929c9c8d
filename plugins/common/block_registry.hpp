// The blocks that a plugin has from its driver, for all contexts: what is_plugins_own reports.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>

namespace spoke::plugin {

class block_registry {
  /// A block leaves after the driver has taken it back, when another may have its address already.
  using ends = std::multimap<std::uintptr_t, std::uintptr_t>;

public:
  using entry = ends::const_iterator;

  static block_registry &instance() {
    static auto *const all = new block_registry;
    return *all;
  }

  entry add(const void *base, std::size_t bytes) {
    const auto start = reinterpret_cast<std::uintptr_t>(base);
    const std::lock_guard lock(mutex_);
    return ends_.emplace(start, start + bytes);
  }

  void remove(entry block) {
    const std::lock_guard lock(mutex_);
    ends_.erase(block);
  }

  bool covers(const void *address) {
    const auto place = reinterpret_cast<std::uintptr_t>(address);
    const std::lock_guard lock(mutex_);
    const auto after = ends_.upper_bound(place);
    return after != ends_.begin() && place < std::prev(after)->second;
  }

private:
  std::mutex mutex_;
  ends ends_;
};

} // namespace spoke::plugin
