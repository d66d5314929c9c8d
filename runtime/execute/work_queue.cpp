#include <runtime/execute/work_queue.hpp>

#include <runtime/execute/executor.hpp>
#include <runtime/execute/live_queues.hpp>
#include <runtime/execute/observer.hpp>
#include <runtime/execute/waiting.hpp>
#include <runtime/support/costs.hpp>
#include <runtime/support/postponed.hpp>
#include <runtime/support/sleepers.hpp>

#include <cassert>
#include <ranges>

namespace sycl::detail {

work_queue::work_queue(std::shared_ptr<context_impl> context, device_impl &device,
                       async_handler handler, settings given)
    : context_(std::move(context)), device_(device), settings_(given),
      is_observed_(!observers().empty()),
      domain_(device.has(PI_FEATURE_CROSS_CONTEXT_WAIT)
                  ? static_cast<const void *>(&device.get_plugin())
                  : context_.get()),
      errors_(std::move(handler)) {}

std::shared_ptr<work_queue> work_queue::create(std::shared_ptr<context_impl> context,
                                               device_impl &device, async_handler handler,
                                               settings given, owned<pi_queue> native) {
  refuse_if_forked();
  const cost_timer timed(cost::making_queues);
  // Its end may be its context's, which runs the user's deleters.
  std::shared_ptr<work_queue> queue(
      new work_queue(std::move(context), device, std::move(handler), given),
      [](const work_queue *ending) {
        if (!forked()) postponing::when_unlocked([ending] { delete ending; });
      });
  const bool is_users = static_cast<bool>(native);
  stream *first = queue->add_stream(std::move(native));
  if (is_users) first->share();
  queue->context_->note_use_of(device);
  if (given.owns_work) add_live_queue(*queue);
  return queue;
}

work_queue::~work_queue() {
  assert(holds_no_lock());
  remove_live_queue(*this);
}

std::string work_queue::label() const {
  return "queue " + std::to_string(id_) + " on " + device_.info().name;
}

/// Null if other threads have added the last.
stream *work_queue::add_stream(owned<pi_queue> native) {
  if (!native)
    native = device_.get_plugin().make<pi_queue, &pi_plugin::queue_create>(
        context_->handle(), device_.handle(), settings_.flags);
  auto made = std::make_unique<stream>(*this, std::move(native));
  const std::lock_guard lock(streams_lock_);
  if (stream_count_ == most_streams) return nullptr;
  streams_[stream_count_] = std::move(made);
  return streams_[stream_count_++].get();
}

stream *work_queue::try_add_stream() {
  try {
    return streams().size() < most_streams ? add_stream({}) : nullptr;
  } catch (const exception &error) {
    trace_discovery(std::string("commands share a native queue, since ") + error.what());
    return nullptr;
  }
}

/// The usual streams are all taken. True if they were last given work long ago.
bool work_queue::note_crowding() noexcept {
  constexpr std::chrono::milliseconds pause(1);
  const auto now = std::chrono::steady_clock::now();
  const bool has_paused = now - last_crowded_at_.load(std::memory_order_relaxed) > pause;
  last_crowded_at_.store(now, std::memory_order_relaxed);
  return has_paused;
}

/// A stream that is still busy when others have drained, or after a pause, has a long command,
/// which nothing unrelated should queue behind.
stream *work_queue::look_for_drained(std::span<const std::unique_ptr<stream>> candidates,
                                     bool has_paused) {
  stream *found = nullptr;
  for (const auto &each : candidates)
    if (each->is_open_to_all() && each->glance()) found = each.get();
  if (found || has_paused)
    for (const auto &each : candidates) each->is_slow = each->has_own_work();
  return found;
}

work_queue::choice work_queue::free_stream(bool may_be_first) {
  const std::size_t count = streams().size();
  const auto candidates = streams().first(count).subspan(may_be_first ? 0 : 1);
  for (const auto &each : candidates)
    if (const std::uint64_t end = each->progress().issued();
        each->progress().has_ended(end) && each->is_open_to_all()) {
      each->is_slow.store(false, std::memory_order_relaxed);
      if (count >= usual_streams && &each == &candidates.back()) note_crowding();
      return {each.get(), end};
    }
  if (stream *added = count < usual_streams ? try_add_stream() : nullptr) {
    note_crowding();
    return {added, 0};
  }
  if (candidates.empty()) return {&first_stream(), stream::any_end};

  // Asking the driver costs about as much as a launch, so a long burst does it seldom.
  constexpr std::size_t eager_turns = 64, seldom = 256;
  const bool has_paused = note_crowding();
  if (has_paused) turns_.store(0, std::memory_order_relaxed);
  const std::size_t turn = turns_.fetch_add(1, std::memory_order_relaxed);
  if (turn % (turn < eager_turns ? usual_streams : seldom) == 0)
    if (stream *drained = look_for_drained(candidates, has_paused)) {
      if (turn < eager_turns) turns_.fetch_add(usual_streams - 1, std::memory_order_relaxed);
      return {drained, drained->progress().ended()};
    }
  const auto next_open = [&](bool takes_slow) -> stream * {
    for (std::size_t step = 0; step < candidates.size(); ++step)
      if (stream &next = *candidates[(turn + step) % candidates.size()];
          next.is_open_to_all() && (takes_slow || !next.is_slow))
        return &next;
    return nullptr;
  };
  if (stream *quick = next_open(false)) return {quick, stream::any_end};
  if (stream *added = try_add_stream()) return {added, 0};
  stream *slow = next_open(true);
  return {slow ? slow : candidates[turn % candidates.size()].get(), stream::any_end};
}

/// A chain of commands stays on one native queue, where it needs no events.
work_queue::choice work_queue::choose_stream(const command &next) {
  if (next.stays_on_first_stream) return {&first_stream(), stream::any_end};
  // The first stream of an in-order queue must not wait for anything on behalf of another command.
  const bool may_be_first =
      !is_in_order() || std::ranges::none_of(next.dependencies(), [&](const schedule::edge &each) {
        const command &other = command::of(*each.other);
        return other.issued_to() != &first_stream() && !other.is_known_complete();
      });
  for (const schedule::edge &each : next.dependencies()) {
    const command &other = command::of(*each.other);
    if (stream *theirs = other.issued_to(); theirs && other.queue().get() == this &&
                                            theirs->is_open_to_all() &&
                                            theirs->progress().issued() == other.position() &&
                                            (may_be_first || theirs != &first_stream()))
      return {theirs, other.position()};
  }
  return free_stream(may_be_first);
}

void work_queue::open(command &next) {
  if (next.from != command::origin::submission || next.open_number != 0) return;
  const std::lock_guard lock(open_mutex_);
  next.open_number = ++opened_;
  open_.push_back(next);
  has_open_.store(true, std::memory_order_release);
}

void work_queue::close(command &ended) {
  if (ended.open_number == 0) return;
  const std::lock_guard lock(open_mutex_);
  const bool was_first = &open_.front() == &ended;
  open_.erase(open_.iterator_to(ended));
  has_open_.store(!open_.empty(), std::memory_order_release);
  // Waiters are woken when the last command that one of them waits for has gone.
  if (was_first && wake_after_ != UINT64_MAX &&
      (open_.empty() || open_.front().open_number > wake_after_)) {
    wake_after_ = UINT64_MAX;
    closed_.notify_all();
  }
}

command_ref work_queue::oldest_open(std::uint64_t last) {
  if (!has_open_) return nullptr;
  const std::lock_guard lock(open_mutex_);
  // A command is closed just after others can see that it has left the graph.
  for (command &each : open_)
    if (!each.has_left_the_graph()) return each.open_number <= last ? &each : nullptr;
  return nullptr;
}

command_ref work_queue::newest_open() {
  if (!has_open_) return nullptr;
  const std::lock_guard lock(open_mutex_);
  return open_.empty() ? nullptr : &open_.back();
}

bool work_queue::has_running_command(std::span<const std::thread::id> unless_on) {
  const std::lock_guard lock(open_mutex_);
  return std::ranges::any_of(open_, [&](const command &each) {
    return each.current_state() == command::state::started &&
           std::ranges::count(unless_on, each.runner.load()) == 0;
  });
}

void work_queue::follow_all(command &next, std::uint64_t &seen, scope followed) {
  // The open ones come first, since they may move to a stream meanwhile.
  if (has_open_) {
    const std::lock_guard lock(open_mutex_);
    for (command &each : open_ | std::views::reverse) {
      if (each.open_number <= seen) break;
      if (followed == scope::device_work && !each.uses_device) continue;
      next.follow(each, edge_kind::order);
      if (is_in_order()) break;
    }
    seen = opened_;
  }
  for (const auto &each : streams().first(is_in_order() ? 1 : streams().size()))
    if (const command_ref end = each->end(followed == scope::with_users_work))
      next.follow(*end, edge_kind::order);
}

bool work_queue::may_have_work() const noexcept {
  return has_open_ || std::ranges::any_of(streams(), &stream::has_own_work);
}

command_ref work_queue::join() {
  if (!settings_.owns_work) return nullptr;
  if (!has_open_ && std::ranges::all_of(streams(), &stream::glance)) return nullptr;
  command_ref made = command::create(nullptr, operation::host_step());
  {
    const postponing ends;
    const std::lock_guard lock(join_mutex_);
    if (last_join_) made->follow(*last_join_, edge_kind::order);
    follow_all(*made, joined_through_, scope::device_work);
    last_join_ = made;
  }
  start(made);
  if (made->is_known_complete()) return nullptr;
  return made;
}

void work_queue::wait() {
  refuse_if_forked();
  assert(holds_no_lock());
  if (has_open_) {
    const std::uint64_t last = [&] {
      const std::lock_guard lock(open_mutex_);
      return opened_;
    }();
    while (const command_ref first = oldest_open(last))
      if (!take_over_next_copy(*first)) break;
    const observed_sleep seen(nullptr, this);
    const sleep_for_commands sleep;
    const std::lock_guard lock(open_mutex_);
    while (!open_.empty() && open_.front().open_number <= last) {
      wake_after_ = std::min(wake_after_, last);
      open_mutex_.wait_with([&](auto &held) { closed_.wait(held); });
    }
  }
  finish_streams();
}

void work_queue::finish_streams() noexcept {
  for (const auto &each : streams()) each->finish();
  turns_.store(0, std::memory_order_relaxed);
}

bool work_queue::is_empty() {
  refuse_if_forked();
  return !oldest_open() && std::ranges::all_of(streams(), &stream::poll_idle);
}

} // namespace sycl::detail
