// The issued commands of one native queue whose ends others wait to hear of.
#pragma once

#include <runtime/execute/command.hpp>

#include <map>
#include <set>

namespace sycl::detail {

/// A watcher is a thread that waits for them in order. One is enough, unless an earlier command
/// comes while it waits for a later one.
class watch_list {
public:
  /// True if the caller must start a watcher, whose place is then the command's position.
  bool add(command_ref issued) {
    const std::uint64_t position = issued->position();
    const std::lock_guard lock(lock_);
    commands_.emplace(position, std::move(issued));
    if (!places_.empty() && *places_.begin() <= position) return false;
    places_.insert(position);
    return true;
  }

  /// Moves a watcher on to its next command. Null if it is to end.
  command_ref next(std::uint64_t &place) {
    const std::lock_guard lock(lock_);
    auto own = places_.extract(places_.find(place));
    if (commands_.empty() || (!places_.empty() && *places_.begin() <= commands_.begin()->first))
      return nullptr;
    own.value() = place = commands_.begin()->first;
    places_.insert(std::move(own));
    return std::move(commands_.extract(commands_.begin()).mapped());
  }

private:
  spin_lock lock_;
  std::multimap<std::uint64_t, command_ref> commands_; ///< by position
  std::multiset<std::uint64_t> places_;                ///< what each watcher waits for
};

} // namespace sycl::detail
