#include <runtime/observe/observer.hpp>

#include <runtime/plugin/text.hpp>
#include <runtime/queue/queue_impl.hpp>
#include <spoke/switch.hpp>

#include <boost/algorithm/string/replace.hpp>

#include <unistd.h>

namespace sycl::detail {
namespace {

/// Set once they exist, so that the library's end starts none.
std::atomic<bool> has_observers = false;

/// Processes of one job can each have a file of their own.
std::string path_from(const char *variable) {
  return boost::replace_all_copy(setting(variable), "%p", std::to_string(getpid()));
}

struct chosen_observers {
  chosen_observers() {
    const std::string check = setting("SPOKE_CHECK");
    const std::optional<bool> checks = spoke::parse_switch(check);
    if (!checks) throw_error(errc::runtime, "SPOKE_CHECK is '" + check + "'; it must be 1 or 0");
    if (*checks) owners.push_back(make_checker());
    if (const std::string path = path_from("SPOKE_GRAPH"); !path.empty())
      owners.push_back(make_drawing(path));
    if (const std::string path = path_from("SPOKE_TRACE"); !path.empty()) {
      owners.push_back(make_timeline(path));
      want_times = true;
    }
    for (const auto &each : owners) all.push_back(each.get());
    has_observers = !all.empty();
  }

  std::vector<std::unique_ptr<observer>> owners;
  std::vector<observer *> all;
  bool want_times = false;
};

/// The order that queues give. The runtime has no edges for it, since native queues keep it.
struct queue_orders {
  struct order {
    std::uint64_t barrier = 0;        ///< the last command that later ones follow
    std::vector<std::uint64_t> since; ///< those that no barrier follows yet
  };
  std::mutex mutex;
  std::unordered_map<std::uint64_t, order> by_queue;
};

void add_queue_order(const command &next, observation &seen) {
  auto &orders = immortal<queue_orders>();
  const std::lock_guard lock(orders.mutex);
  queue_orders::order &order = orders.by_queue[next.queue()->id()];
  if (order.barrier) seen.follows.push_back(order.barrier);
  if (seen.follows_whole_queue) {
    seen.follows.insert(seen.follows.end(), order.since.begin(), order.since.end());
    order.since.clear();
  }
  if (seen.holds_up_queue)
    order.barrier = next.id();
  else
    order.since.push_back(next.id());
}

[[gnu::destructor(101)]] void finish_observers() {
  if (has_observers && !forked()) notify(&observer::finish);
}

} // namespace

std::span<observer *const> observers() { return immortal<chosen_observers>().all; }

bool observers_want_times() { return immortal<chosen_observers>().want_times; }

void observe_start(const command_ref &next) {
  observation &seen = *next->observed;
  if (next->is_submitted) add_queue_order(*next, seen);
  std::ranges::sort(seen.follows);
  seen.follows.erase(std::ranges::unique(seen.follows).begin(), seen.follows.end());
  notify(&observer::starting, next);
}

void observe_wait(const queue_impl &awaited) {
  if (observers().empty()) return;
  notify(&observer::awaited_queue, awaited.id());
  auto &orders = immortal<queue_orders>();
  const std::lock_guard lock(orders.mutex);
  orders.by_queue[awaited.id()].since.clear();
}

} // namespace sycl::detail
