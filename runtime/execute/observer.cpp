#include <runtime/execute/observer.hpp>

#include <runtime/execute/work_queue.hpp>

#include <unordered_map>

namespace sycl::detail {
namespace {

std::atomic<const std::vector<observer *> *> installed = nullptr;

/// The order that queues give. The runtime has no edges for it, since native queues keep it.
struct queue_orders {
  struct order {
    std::uint64_t barrier = 0;        ///< the last command that later ones follow
    std::vector<std::uint64_t> since; ///< those that no barrier follows yet
  };
  leaf_mutex mutex;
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

} // namespace

void install_observers(const std::vector<observer *> &chosen) noexcept { installed = &chosen; }

std::span<observer *const> observers() noexcept {
  const std::vector<observer *> *chosen = installed.load(std::memory_order_acquire);
  return chosen ? *chosen : std::span<observer *const>();
}

void observe_start(const command_ref &next) {
  observation &seen = *next->observed;
  if (next->from == command::origin::submission) add_queue_order(*next, seen);
  std::ranges::sort(seen.follows);
  seen.follows.erase(std::ranges::unique(seen.follows).begin(), seen.follows.end());
  if (auto *launch = std::get_if<operation::launch>(&next->work)) launch->variant = seen.variant;
  notify(&observer::starting, next);
}

void observe_wait(const work_queue &awaited) {
  if (observers().empty()) return;
  notify(&observer::awaited_queue, awaited.id());
  auto &orders = immortal<queue_orders>();
  const std::lock_guard lock(orders.mutex);
  orders.by_queue[awaited.id()].since.clear();
}

} // namespace sycl::detail
