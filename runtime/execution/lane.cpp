#include <runtime/execution/lane.hpp>

#include <runtime/execution/host_call.hpp>
#include <runtime/execution/workers.hpp>
#include <runtime/queue/queue_impl.hpp>
#include <runtime/replay/segment.hpp>

namespace sycl::detail {
namespace {

std::vector<pi_argument> arguments_of(const operation::native_launch &launch) {
  std::vector<pi_argument> arguments;
  arguments.reserve(launch.arguments.size());
  for (const operation::native_argument &each : launch.arguments)
    arguments.push_back(
        {each.kind, each.kind == PI_ARGUMENT_VALUE ? each.value.data() : each.address, each.bytes});
  return arguments;
}

} // namespace

lane::lane(std::shared_ptr<context_impl> context, const device_impl &device, owned<pi_queue> handle,
           std::shared_ptr<async_errors> errors)
    : context_(std::move(context)), plugin_(device.get_plugin()), errors_(std::move(errors)),
      handle_(std::move(handle)), memory_(*context_, device, handle_.get()) {}

void lane::provide_memory(operation::any &work) {
  auto *launch = std::get_if<operation::launch>(&work);
  if (launch && memory_.provide(*launch))
    first_printer_ = std::min(first_printer_.load(), issued_ + 1);
}

/// Null if the driver cannot make a graph of it.
owned<pi_graph> lane::record_natively(segment &part, queue_impl &owner) {
  std::vector<pi_node> nodes;
  const auto add = [&](pi_node_kind kind) -> pi_node & {
    nodes.emplace_back().kind = kind;
    return nodes.back();
  };
  for (operation::any &work : part.operations) {
    if (auto *launch = std::get_if<operation::launch>(&work)) {
      add(PI_NODE_LAUNCH).kernel = launch->kernel->handle.get();
      nodes.back().launch = {launch->geometry, launch->arguments.data(), launch->local_bytes,
                             launch->kernel->needs_concurrent_groups ? PI_LAUNCH_CONCURRENT : 0U};
    } else if (const auto *copy = std::get_if<operation::copy>(&work)) {
      for (const pi_copy &each : copy->parts) add(PI_NODE_COPY).copy = each;
    } else if (const auto *fill = std::get_if<operation::fill>(&work)) {
      for (const std::span<std::byte> each : fill->parts)
        add(PI_NODE_FILL).fill = {each.data(), fill->kind, fill->pattern.data(),
                                  fill->pattern.size(), each.size()};
    }
  }
  std::vector<std::uint32_t> indices(nodes.size());
  for (std::uint32_t index = 1; index < nodes.size(); ++index) {
    nodes[index].after = &(indices[index] = index - 1);
    nodes[index].after_count = 1;
  }
  try {
    return plugin_.make<pi_graph, &pi_plugin::graph_create>(
        context_->handle(), owner.device().handle(), nodes.data(),
        static_cast<std::uint32_t>(nodes.size()));
  } catch (const exception &error) {
    trace_discovery(std::string("a graph's commands are replayed one by one, since ") +
                    error.what());
    return {};
  }
}

void lane::replay(segment &part, queue_impl &owner) {
  const std::lock_guard lock(part.mutex);
  for (const std::size_t index : part.needing_lane_memory) {
    const auto &arguments = std::get<operation::launch>(part.operations[index]).arguments;
    const auto before = arguments;
    provide_memory(part.operations[index]);
    if (arguments != before) part.native = {};
  }
  if (part.may_be_native && !part.native) {
    part.native = record_natively(part, owner);
    part.may_be_native = static_cast<bool>(part.native);
  }
  if (part.native) return plugin_.call<&pi_plugin::queue_launch_graph>(handle(), part.native.get());
  for (operation::any &work : part.operations) enqueue(work, owner, handle());
}

void lane::enqueue(operation::any &work, queue_impl &owner, pi_queue queue) {
  std::visit(
      overloaded{
          [&](operation::launch &launch) {
            const pi_launch call{launch.geometry, launch.arguments.data(), launch.local_bytes,
                                 launch.kernel->needs_concurrent_groups ? PI_LAUNCH_CONCURRENT
                                                                        : 0U};
            plugin_.call<&pi_plugin::queue_launch>(queue, launch.kernel->handle.get(), &call);
          },
          [&](operation::native_launch &launch) {
            const std::vector<pi_argument> arguments = arguments_of(launch);
            plugin_.call<&pi_plugin::queue_launch_native>(
                queue, launch.kernel, launch.dimensions, &launch.geometry, arguments.data(),
                static_cast<std::uint32_t>(arguments.size()));
          },
          [&](operation::copy &copy) {
            for (const pi_copy &part : copy.parts)
              plugin_.call<&pi_plugin::queue_copy>(queue, &part);
          },
          [&](operation::fill &fill) {
            for (const std::span<std::byte> part : fill.parts)
              plugin_.call<&pi_plugin::queue_fill>(queue, part.data(), fill.kind,
                                                   fill.pattern.data(), fill.pattern.size(),
                                                   part.size());
          },
          [&](operation::hint &hint) {
            if (hint.advice)
              plugin_.call<&pi_plugin::queue_advise>(queue, hint.address, hint.bytes, *hint.advice);
            else
              plugin_.call<&pi_plugin::queue_prefetch>(queue, hint.address, hint.bytes);
          },
          [&](operation::host_call &call) {
            try {
              run_with_handles(call, owner, queue);
            } catch (...) {
              errors_->add(std::current_exception());
            }
          },
          [&](operation::wait_for_native &wait) {
            for (const pi_event event : wait.events)
              plugin_.call<&pi_plugin::queue_wait_event>(queue, event);
          },
          [&](operation::replayed &graph) { replay(*graph.part, owner); }, [](auto &) {}},
      work);
}

void lane::issue(command &next, std::span<const pi_event> awaited) {
  const bool is_timed = (next.is_submitted || next.observed) && next.queue()->is_timed();
  const auto record_time = [&] {
    return plugin_.make<pi_event, &pi_plugin::event_record>(handle(), PI_EVENT_TIMED);
  };
  const std::lock_guard lock(mutex_);
  if (command *last = std::exchange(last_, nullptr); last && !last->is_held_only_by(next))
    try_mark(*last);
  try {
    for (const pi_event event : awaited)
      plugin_.call<&pi_plugin::queue_wait_event>(handle(), event);
    owned<pi_event> start = is_timed ? record_time() : owned<pi_event>();
    provide_memory(next.work);
    enqueue(next.work, *next.queue(), handle());
    if (is_timed) next.marker_ = record_time();
    next.start_marker_ = std::move(start);
  } catch (...) {
    ++issued_; // part of it may be in the queue
    throw;
  }
  next.lane_ = this;
  next.position_ = issued_.load(std::memory_order_relaxed) + 1;
  issued_.store(next.position_, std::memory_order_release);
  last_ = &next;
}

/// Null if the plugin refuses. One that is recorded later only completes later.
pi_event lane::try_mark(command &issued) noexcept {
  pi_event event = nullptr;
  if (!issued.marker_ && !has_passed(issued.position_) &&
      !plugin_.try_call<&pi_plugin::event_record>(handle(), 0U, &event))
    issued.marker_ = owned<pi_event>(plugin_, event);
  return issued.marker_.get();
}

pi_event lane::marker_of(command &issued) {
  const std::lock_guard lock(mutex_);
  if (!issued.marker_)
    issued.marker_ = plugin_.make<pi_event, &pi_plugin::event_record>(handle(), 0U);
  return issued.marker_.get();
}

void lane::forget(command &ending) noexcept {
  const std::lock_guard lock(mutex_);
  if (last_ == &ending) last_ = nullptr;
  ending.marker_ = {};
  ending.start_marker_ = {};
}

/// Notes that the work up to `position` has ended with `outcome`. False if it faulted.
bool lane::reach(std::uint64_t position, pi_result outcome) noexcept {
  std::exception_ptr failure = outcome ? make_error(*outcome) : nullptr;
  if (failure || position >= first_printer_) {
    const std::lock_guard lock(mutex_);
    // A fault shows in every event from it on, and is reported once.
    if (position <= reported_through_ && !is_shared_) failure = nullptr;
    if (position >= first_printer_) {
      if (std::exception_ptr printed = memory_.drain_output()) failure = std::move(printed);
      first_printer_ = UINT64_MAX;
    }
    if (failure) {
      has_faulted_ = true;
      reported_through_ = issued_;
      memory_.distrust_scratch();
      errors_->add(failure);
    }
  }
  std::uint64_t known = finished_;
  while (known < position && !finished_.compare_exchange_weak(known, position)) {
  }
  if (may_have_spares_) {
    const std::lock_guard lock(spare_mutex_);
    std::erase_if(spares_, [&](const spare &each) { return each.used_until <= position; });
    may_have_spares_ = !spares_.empty();
  }
  return !outcome;
}

bool lane::keep_spare(std::unique_ptr<device_memory> &memory) {
  constexpr std::size_t most = 8, largest = std::size_t{32} << 20;
  const std::lock_guard lock(spare_mutex_);
  if (spares_.size() == most || memory->size() > largest || !has_own_work()) return false;
  spares_.push_back({std::move(memory), issued_});
  may_have_spares_ = true;
  return true;
}

std::unique_ptr<device_memory> lane::take_spare(std::size_t bytes, std::size_t alignment) {
  if (!may_have_spares_) return nullptr;
  const std::lock_guard lock(spare_mutex_);
  const auto found = std::ranges::find_if(spares_, [&](const spare &each) {
    return each.memory->size() == bytes &&
           reinterpret_cast<std::uintptr_t>(each.memory->data()) % alignment == 0;
  });
  if (found == spares_.end()) return nullptr;
  std::unique_ptr<device_memory> taken = std::move(found->memory);
  spares_.erase(found);
  return taken;
}

bool lane::wait_for(command &issued) noexcept {
  if (has_passed(issued.position_)) return true;
  pi_event marker = nullptr;
  {
    const std::lock_guard lock(mutex_);
    marker = last_ == &issued && !has_faulted() ? issued.marker_.get() : try_mark(issued);
  }
  const pi_result outcome = marker ? plugin_.try_call<&pi_plugin::event_wait>(marker)
                                   : plugin_.try_call<&pi_plugin::queue_finish>(handle());
  if (!outcome || outcome->status == PI_ERROR_KERNEL_FAULT) return reach(issued.position_, outcome);
  // The wait itself failed, and the work may still be using its memory.
  const std::string text = outcome->message;
  const pi_error copy{outcome->status, outcome->native_code, text.c_str()};
  plugin_.try_call<&pi_plugin::queue_finish>(handle());
  return reach(issued.position_, &copy);
}

bool lane::poll(command &issued) noexcept {
  if (has_passed(issued.position_)) return true;
  std::unique_lock lock(mutex_);
  const pi_event marker = try_mark(issued);
  lock.unlock();
  std::uint32_t is_complete = 0;
  return !marker || plugin_.try_call<&pi_plugin::event_query>(marker, &is_complete) || is_complete;
}

void lane::finish() noexcept {
  const std::uint64_t position = issued_;
  if (position <= finished_ && !is_shared_) return;
  const pi_result outcome = plugin_.try_call<&pi_plugin::queue_finish>(handle());
  if (!reach(position, outcome)) plugin_.try_call<&pi_plugin::queue_finish>(handle());
}

bool lane::poll_idle() noexcept {
  if (is_known_idle()) return true;
  const std::uint64_t position = issued_;
  std::uint32_t is_idle = 0;
  const pi_result outcome = plugin_.try_call<&pi_plugin::queue_query>(handle(), &is_idle);
  if (outcome && outcome->status != PI_ERROR_KERNEL_FAULT) {
    finish();
    return true;
  }
  if (outcome || is_idle) reach(position, outcome);
  return outcome || is_idle;
}

std::uint64_t lane::time_of(pi_event timed) const {
  return plugin_.get<std::uint64_t, &pi_plugin::event_get_time>(timed);
}

void lane::watch(command_ref issued) {
  const std::lock_guard lock(watch_mutex_);
  const std::uint64_t position = issued->position_;
  watched_.try_emplace(position, std::move(issued));
  if (!std::exchange(has_watcher_, true))
    run_on_worker([self = shared_from_this()] { self->watch_all(); });
}

void lane::watch_all() {
  for (;;) {
    std::unique_lock lock(watch_mutex_);
    has_watcher_ = !watched_.empty();
    if (!has_watcher_) return;
    const command_ref next = std::move(watched_.extract(watched_.begin()).mapped());
    lock.unlock();
    next->wait();
  }
}

} // namespace sycl::detail
