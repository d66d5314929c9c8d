// Which commands a program has ordered after which, among those that it has not yet waited for.
//
// It has no threads, locks or drivers, and knows commands by their ids alone. They are kept in
// chains, so that a search costs time only for the edges between those.
#pragma once

#include <runtime/execute/observation.hpp>

#include <boost/container/deque.hpp>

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

  /// The edges that searches have looked at, for tests.
  std::uint64_t steps() const noexcept { return steps_; }

private:
  /// Commands are numbered as they arrive, and a chain by its first.
  struct place {
    std::uint64_t chain, arrival;
  };
  struct node {
    std::uint64_t queue;
    place own;
    std::vector<std::uint64_t> follows;
    /// For each chain, how far it is known not to follow this command.
    std::unordered_map<std::uint64_t, std::uint64_t> unreached = {};
  };
  /// The command of a chain that came at `arrival` follows one of another chain.
  struct crossing {
    std::uint64_t arrival;
    place to;
  };
  /// Most are empty, and a std::deque would allocate even so.
  using crossing_list = boost::container::deque<crossing>;
  struct chain {
    std::uint64_t last = 0; ///< the arrival at its end
    std::size_t pending = 0;
    crossing_list crossings; ///< by arrival
    /// For each other chain, the latest of its commands that this one is known to follow.
    std::unordered_map<std::uint64_t, crossing> latest;

    void cross(crossing added);
  };
  /// A whole buffer is one unit here, which can only add order, and so never invents a race.
  struct buffer_users {
    std::uint64_t writer = 0;
    std::vector<std::uint64_t> readers;
  };

  std::vector<std::uint64_t> conflicts_of(observation::buffer_use use);
  bool search(place later, node &earlier);
  void leave_chain(place gone);

  std::unordered_map<std::uint64_t, node> pending_;
  std::unordered_map<std::uint64_t, chain> chains_;
  std::unordered_map<std::uint64_t, std::unordered_set<std::uint64_t>> by_queue_;
  std::unordered_map<std::uint64_t, buffer_users> buffers_;
  std::uint64_t arrivals_ = 0, steps_ = 0;
};

} // namespace sycl::detail
