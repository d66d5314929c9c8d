#include <runtime/execute/live_queues.hpp>

#include <runtime/execute/shutdown.hpp>
#include <runtime/execute/work_queue.hpp>

#include <unordered_set>

namespace sycl::detail {
namespace {

class queue_set {
public:
  void add(work_queue &made) {
    const std::lock_guard lock(lock_);
    queues_.insert(&made);
  }
  void remove(work_queue &ending) {
    const std::lock_guard lock(lock_);
    queues_.erase(&ending);
  }

  template <typename Test> queue_list those_that(Test test) {
    queue_list found;
    const std::lock_guard lock(lock_);
    for (work_queue *each : queues_)
      if (std::shared_ptr<work_queue> alive = test(*each) ? each->weak_from_this().lock() : nullptr)
        found.push_back(std::move(alive));
    return found;
  }

private:
  spin_lock lock_;
  std::unordered_set<work_queue *> queues_;
};

struct context_queues final : context_part, queue_set {
  explicit context_queues(context_impl &) {}
};

} // namespace

void add_live_queue(work_queue &made) {
  made.context().part<context_queues>().add(made);
  immortal<queue_set>().add(made);
  set_drain_function(drain_queues);
  drain_first_at_exit();
}

void remove_live_queue(work_queue &ending) noexcept {
  ending.context().part<context_queues>().remove(ending);
  immortal<queue_set>().remove(ending);
}

queue_list all_live_queues() {
  return immortal<queue_set>().those_that([](const work_queue &) { return true; });
}

queue_list busy_queues_of(context_impl &context) {
  return context.part<context_queues>().those_that(
      [](const work_queue &each) { return each.may_have_work(); });
}

} // namespace sycl::detail
