#include <runtime/queue/queue_impl.hpp>

#include <runtime/buffer/users_mutex.hpp>
#include <runtime/execute/waiting.hpp>
#include <runtime/observe/choice.hpp>

#include <sycl/queue_properties.hpp>

namespace sycl::detail {
namespace {

namespace extra = ext::oneapi::property::queue;
namespace intel = ext::intel::property::queue;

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

std::shared_ptr<work_queue> make_work_queue(std::shared_ptr<context_impl> context,
                                            device_impl &device, const async_handler &handler,
                                            const property_list &properties,
                                            owned<pi_queue> native) {
  refuse_if_forked();
  start_observers();
  const work_queue::settings settings{
      .is_in_order = properties.has_property<property::queue::in_order>(),
      .is_profiling = properties.has_property<property::queue::enable_profiling>(),
      .flags = flags_of(properties, device, static_cast<bool>(native))};
  async_handler chosen = handler ? handler : context->get_async_handler();
  return work_queue::create(std::move(context), device, std::move(chosen), settings,
                            std::move(native));
}

/// Nothing that the host must do is in the way of such a command.
bool is_device_work(const command &link) {
  return link.runs_as == command::manner::enqueued &&
         (link.has_left_the_graph() || link.work_traits().follows_natively);
}

void enter_prepared(const command_ref &next, std::span<const requirement> needs,
                    submission &pending, bool is_users_own) {
  if (!needs.empty()) {
    command_list steps;
    if (needs_users_mutex(needs))
      plan_under_users_mutex(next, needs, steps);
    else
      locked_buffers(needs).plan(next, steps);
    for (const command_ref &step : steps) {
      prepare(*step);
      pending.add(step);
    }
  }
  if (observation *seen = next->observed.get())
    for (const requirement &each : needs)
      seen->buffers.push_back({each.accessor->storage->id, each.accessor->setup.writes});
  pending.add(next, is_users_own);
}

} // namespace

void enter_among_buffers(const command_ref &next, std::span<const requirement> needs,
                         submission &pending) {
  prepare(*next);
  enter_prepared(next, needs, pending, false);
}

queue_impl::queue_impl(std::shared_ptr<context_impl> context, device_impl &device,
                       const async_handler &handler, property_list properties,
                       owned<pi_queue> native)
    : properties_(std::move(properties)),
      work_(make_work_queue(std::move(context), device, handler, properties_, std::move(native))) {
  work_->errors().hold_handler();
}

queue_impl::~queue_impl() {
  // The join holds the queue's commands until they end, and they hold its native queues.
  if (work_->may_have_work()) {
    work_->join();
    if (exiting() && runs_exit()) drain_commands(); // since exit's own wait is over
  }
  work_->errors().release_handler();
}

std::shared_ptr<recording> queue_impl::recorder() const {
  if (!may_have_recorder_.load(std::memory_order_relaxed)) return nullptr;
  const std::lock_guard lock(recorder_lock_);
  return recorder_.lock();
}

void queue_impl::set_recorder(const std::shared_ptr<recording> &graph) {
  const std::lock_guard lock(recorder_lock_);
  recorder_ = graph;
  may_have_recorder_ = graph != nullptr;
}

/// Every open command follows the one before, and the rest are on the first stream.
void queue_impl::follow_in_order(command &next) {
  next.stays_on_first_stream = true;
  command_ref earlier = work_->newest_open();
  if (!earlier && !next.work_traits().follows_natively) earlier = work_->first_stream().end(true);
  if (earlier) next.follow(*earlier, edge_kind::order);
}

void queue_impl::enter(const command_ref &next, barrier_kind barrier,
                       std::span<const requirement> needs, submission &pending, bool is_users_own) {
  next->from = command::origin::submission;
  prepare(*next);
  if (observation *seen = next->observed.get()) {
    seen->follows_whole_queue = barrier == barrier_kind::after_all;
    seen->holds_up_queue = barrier != barrier_kind::none || is_in_order();
  }

  // What orders later commands is entered under the lock, so that its buffers agree on the order.
  std::unique_lock lock(order_mutex_, std::defer_lock);
  if (is_in_order()) {
    if (next->runs_as == command::manner::blocking)
      work_->first_stream().glance_past_copy();
    else if (!next->work_traits().follows_natively)
      work_->first_stream().glance();
    lock.lock();
    follow_in_order(*next);
  } else if (barrier != barrier_kind::none || has_barrier_) {
    lock.lock();
    if (barrier_ && barrier_->is_known_complete()) barrier_ = nullptr;
    if (barrier_) next->follow(*barrier_, edge_kind::order);
    if (barrier == barrier_kind::after_all)
      work_->follow_all(*next, followed_through_, work_queue::scope::with_users_work);
    if (barrier != barrier_kind::none) barrier_ = next;
    has_barrier_ = barrier_ != nullptr;
    if (barrier == barrier_kind::none) lock.unlock();
  }
  enter_prepared(next, needs, pending, is_users_own);
}

void queue_impl::catch_up_natively(const command_ref &last) {
  for (command_ref first; last && !last->has_left_the_graph() && (first = work_->oldest_open());)
    if (!try_wait_until_issued(*first, is_device_work)) return;
}

} // namespace sycl::detail
