// Which commands a program has ordered after which, among those that it has not yet waited for.
//
// It has no threads, locks or drivers, and knows commands by their ids alone.
#pragma once

#include <runtime/observe/observation.hpp>

#include <unordered_map>
#include <unordered_set>

namespace sycl::detail {

class happens_before {
public:
  void add(std::uint64_t id, std::uint64_t queue, const observation &seen);

  bool is_pending(std::uint64_t id) const { return pending_.contains(id); }
  /// Both are pending.
  bool follows(std::uint64_t later, std::uint64_t earlier);

  // Each also retires all that those commands follow.
  void retire(std::vector<std::uint64_t> ids);
  void retire_queue(std::uint64_t queue);
  void retire_buffer(observation::buffer_use use);

private:
  struct node {
    std::uint64_t queue, arrival;
    std::vector<std::uint64_t> follows;
    /// What earlier searches found, so that a long chain is not walked again for each link.
    std::vector<std::uint64_t> known_to_follow = {}, known_not_to_follow = {};
  };
  /// A whole buffer is one unit here, which can only add order, and so never invents a race.
  struct buffer_users {
    std::uint64_t writer = 0;
    std::vector<std::uint64_t> readers;
  };

  std::vector<std::uint64_t> conflicts_of(observation::buffer_use use);

  std::unordered_map<std::uint64_t, node> pending_;
  std::unordered_map<std::uint64_t, std::unordered_set<std::uint64_t>> by_queue_;
  std::unordered_map<std::uint64_t, buffer_users> buffers_;
  std::uint64_t arrivals_ = 0;
};

} // namespace sycl::detail
