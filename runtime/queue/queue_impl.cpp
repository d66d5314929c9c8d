#include <runtime/queue/queue_impl.hpp>

#include <runtime/execution/workers.hpp>
#include <runtime/observe/observer.hpp>

#include <sycl/queue_properties.hpp>

namespace sycl::detail {
namespace {

namespace extra = ext::oneapi::property::queue;
namespace intel = ext::intel::property::queue;

/// Every queue, for the wait at exit.
struct live_queues {
  std::mutex mutex;
  std::map<const queue_impl *, std::weak_ptr<queue_impl>> all;
};

/// A parked command goes on only through a worker or through the user, so when the native queues
/// and the workers are idle at once, nothing more can finish.
void drain_all() noexcept {
  live_queues &live = immortal<live_queues>();
  do {
    std::unique_lock lock(live.mutex);
    const auto queues = live.all;
    lock.unlock();
    wait_for_workers();
    for (const auto &[address, queue] : queues)
      if (const std::shared_ptr<queue_impl> alive = queue.lock()) alive->finish_own_work();
  } while (wait_for_workers());
  notify(&observer::drained);
}

std::uint32_t flags_of(const property_list &properties, const device_impl &device, bool is_users) {
  const bool is_low = properties.has_property<extra::priority_low>();
  const bool is_high = properties.has_property<extra::priority_high>();
  if (is_low + is_high + properties.has_property<extra::priority_normal>() > 1)
    throw_error(errc::invalid, "a queue can have only one priority");
  if (properties.has_property<intel::immediate_command_list>() &&
      properties.has_property<intel::no_immediate_command_list>())
    throw_error(errc::invalid,
                "a queue cannot have both immediate_command_list and no_immediate_command_list");
  const bool is_profiling = properties.has_property<property::queue::enable_profiling>();
  if (is_profiling && !device.has(PI_FEATURE_PROFILING))
    throw_error(errc::feature_not_supported,
                device.description() + " has no aspect::queue_profiling");
  const bool is_traced = observers_want_times() && device.has(PI_FEATURE_PROFILING) && !is_users;
  return (is_profiling || is_traced ? PI_QUEUE_PROFILING : 0) |
         (is_low ? PI_QUEUE_PRIORITY_LOW : 0) | (is_high ? PI_QUEUE_PRIORITY_HIGH : 0);
}

} // namespace

queue_impl::queue_impl(std::shared_ptr<context_impl> context, device_impl &device,
                       const async_handler &handler, property_list properties, bool is_users)
    : context_(std::move(context)), device_(device), properties_(std::move(properties)),
      is_in_order_(properties_.has_property<property::queue::in_order>()),
      is_profiling_(properties_.has_property<property::queue::enable_profiling>()),
      is_observed_(!observers().empty()), flags_(flags_of(properties_, device, is_users)),
      errors_(std::make_shared<async_errors>(handler ? handler : context_->get_async_handler())) {}

std::shared_ptr<queue_impl> queue_impl::create(std::shared_ptr<context_impl> context,
                                               device_impl &device, const async_handler &handler,
                                               property_list properties, owned<pi_queue> native) {
  refuse_if_forked();
  const bool is_users = static_cast<bool>(native);
  std::shared_ptr<queue_impl> queue(
      new queue_impl(std::move(context), device, handler, std::move(properties), is_users),
      [](const queue_impl *ending) {
        if (!forked()) delete ending;
      });
  queue->add_lane(std::move(native));
  if (is_users) queue->first_lane().share();
  set_drain_function(drain_all);
  drain_first_at_exit();
  live_queues &live = immortal<live_queues>();
  const std::lock_guard lock(live.mutex);
  live.all[queue.get()] = queue;
  return queue;
}

queue_impl::~queue_impl() {
  for (const std::shared_ptr<lane> &each : lanes()) {
    // The user may have destroyed a native queue that we are done with.
    if (!each->has_own_work() || !owns_work_) continue;
    // After exit's own wait, nobody would wait for the worker.
    if (exiting())
      each->finish();
    else if (!each->poll_idle())
      run_on_worker([each] { each->finish(); });
  }
  live_queues &live = immortal<live_queues>();
  const std::lock_guard lock(live.mutex);
  live.all.erase(this);
}

std::string queue_impl::label() const {
  return "queue " + std::to_string(id_) + " on " + device_.info().name;
}

std::shared_ptr<recording> queue_impl::recorder() const {
  if (!may_have_recorder_.load(std::memory_order_relaxed)) return nullptr;
  const std::lock_guard lock(recorder_mutex_);
  return recorder_.lock();
}

void queue_impl::set_recorder(const std::shared_ptr<recording> &graph) {
  const std::lock_guard lock(recorder_mutex_);
  recorder_ = graph;
  may_have_recorder_ = graph != nullptr;
}

void queue_impl::add_lane(owned<pi_queue> native) {
  if (!native)
    native = device_.get_plugin().make<pi_queue, &pi_plugin::queue_create>(
        context_->handle(), device_.handle(), flags_);
  lanes_[lane_count_] = std::make_shared<lane>(context_, device_, std::move(native), errors_);
  ++lane_count_;
}

lane &queue_impl::free_lane() {
  if (is_in_order_) return first_lane();
  for (const std::shared_ptr<lane> &each : lanes())
    if (each->is_known_idle()) return *each;
  if (lane_count_ < most_lanes) {
    const std::lock_guard lock(lanes_mutex_);
    try {
      if (lane_count_ < most_lanes) add_lane({});
      return *lanes().back();
    } catch (const exception &error) {
      trace_discovery(std::string("commands share a native queue, since ") + error.what());
    }
  }
  return *lanes_[next_shared_lane_++ % lane_count_];
}

void queue_impl::follow_lane(command &next, lane &busy) {
  if (!busy.is_known_idle())
    next.depend_on(command::end_of(shared_from_this(), busy), edge_kind::order);
}

void queue_impl::follow_earlier(command &next, barrier_kind barrier) {
  const bool follows_all = barrier == barrier_kind::after_all && !is_in_order_;
  bool follows_tail = false;
  if (has_open_ && (tail_ || follows_all)) {
    const std::lock_guard lock(open_mutex_);
    if (follows_all)
      for (const auto &[id, open] : open_) next.depend_on(open, edge_kind::order);
    const auto tail = open_.find(tail_);
    follows_tail = tail != open_.end();
    if (follows_tail) next.depend_on(tail->second, edge_kind::order);
  }
  if (follows_all) {
    for (const std::shared_ptr<lane> &each : lanes()) follow_lane(next, *each);
  } else if (is_in_order_) {
    if (!follows_tail && !next.waits_natively() && !first_lane().poll_idle())
      follow_lane(next, first_lane());
  } else if (tail_ && !follows_tail) {
    if (first_lane().poll_idle()) tail_ = 0;
    follow_lane(next, first_lane());
  }
}

void queue_impl::list_open(command *open) {
  const std::lock_guard lock(open_mutex_);
  open_.emplace_hint(open_.end(), open->id(), open);
  has_open_ = true;
}

void queue_impl::unlist_open(command *open) {
  const std::lock_guard lock(open_mutex_);
  const bool was_first = open_.begin()->second == open;
  open_.erase(open->id());
  has_open_ = !open_.empty();
  // Waiters are woken when the last command that one of them waits for has gone.
  if (was_first && (open_.empty() || open_.begin()->first > wake_after_)) {
    wake_after_ = UINT64_MAX;
    closed_.notify_all();
  }
}

void queue_impl::wait() {
  refuse_if_forked();
  if (has_open_) {
    std::unique_lock lock(open_mutex_);
    const std::uint64_t last = open_.empty() ? 0 : open_.rbegin()->first;
    while (!open_.empty() && open_.begin()->first <= last) {
      wake_after_ = std::min(wake_after_, last);
      closed_.wait(lock);
    }
  }
  finish_lanes();
}

void queue_impl::finish_lanes() noexcept {
  for (const std::shared_ptr<lane> &each : lanes()) each->finish();
}

void queue_impl::finish_own_work() noexcept {
  for (const std::shared_ptr<lane> &each : lanes())
    if (each->has_own_work() && owns_work_) each->finish();
}

bool queue_impl::is_empty() {
  refuse_if_forked();
  if (has_open_) {
    const std::lock_guard lock(open_mutex_);
    // A command is unlisted just after others can see that it has ended.
    for (const auto &[id, open] : open_)
      if (!open->has_left_the_graph()) return false;
  }
  return std::ranges::all_of(lanes(), &lane::poll_idle);
}

} // namespace sycl::detail
