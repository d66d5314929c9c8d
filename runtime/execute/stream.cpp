#include <runtime/execute/stream.hpp>

#include <runtime/execute/enqueue.hpp>
#include <runtime/execute/host_call.hpp>
#include <runtime/execute/observation.hpp>
#include <runtime/execute/work_queue.hpp>

#include <cassert>
#include <chrono>

namespace sycl::detail {
namespace {

constexpr std::size_t smallest_scratch = 64 << 10;

/// Exit must wait for all that such a driver has been given, so the rest stays parked.
std::uint64_t most_backlog(const device_impl &device) {
  return device.has(PI_FEATURE_MUST_DRAIN_AT_EXIT) ? 1024 : UINT64_MAX;
}

/// Enough to keep a device busy while its output is read. An out-of-order queue has several
/// streams.
std::size_t most_report_bytes(const work_queue &owner) {
  return owner.is_in_order() ? 32 << 20 : 8 << 20;
}

bool reports(const operation::any &work) {
  const auto *launch = std::get_if<operation::launch>(&work);
  return launch && report_bytes(*launch) != 0;
}

stream::attempt blocked(command_ref blocker, edge_kind until) {
  return {stream::attempt::kind::blocked, false, 0, std::move(blocker), until};
}

} // namespace

stream::stream(work_queue &owner, owned<pi_queue> handle)
    : owner_(owner), plugin_(owner.device().get_plugin()),
      scratch_(owner.context(), owner.device(), smallest_scratch),
      reports_(report_slices::of(owner.context(), owner.device()), owner.errors(), progress_,
               most_report_bytes(owner)),
      handle_(std::move(handle)), most_backlog_(most_backlog(owner.device())),
      may_wait_in_driver_(owner.device().has(PI_FEATURE_ENQUEUING_MAY_WAIT)) {}

// Occupation

command_ref stream::occupant() noexcept {
  const std::lock_guard lock(occupant_lock_);
  return occupant_;
}

void stream::set_occupant(command *next) noexcept {
  if (next) next->runner.store(std::this_thread::get_id(), std::memory_order_relaxed);
  const std::lock_guard lock(occupant_lock_);
  occupant_ = next;
  is_occupied_.store(next != nullptr, std::memory_order_release);
}

std::thread::id stream::occupier() noexcept {
  const std::lock_guard lock(occupant_lock_);
  return occupant_ ? occupant_->runner.load() : std::thread::id();
}

command_ref stream::lock_unless_occupied(std::unique_lock<mutex> &lock) noexcept {
  for (; !lock.try_lock(); std::this_thread::yield())
    if (command_ref found = occupant()) return found;
  return occupant_;
}

bool stream::may_be_full() const noexcept {
  // CUDA takes about a thousand calls, and a command may need several.
  constexpr std::uint64_t sure_to_fit = 256;
  const std::uint64_t ended = progress_.ended();
  return may_wait_in_driver_ && progress_.issued() - ended > sure_to_fit;
}

// Enqueuing. All but the public functions run under the lock.

stream::attempt stream::find_blocker(const command &next) {
  if (whole_waiters_.load(std::memory_order_acquire) != 0) {
    is_contended_ = true;
    return blocked(stand_in_for_last(), edge_kind::completion);
  }
  if (progress_.issued() - progress_.ended() >= most_backlog_ && !is_shared_)
    return blocked(stand_in_for_last(), edge_kind::completion);
  if (!progress_.has_ended(prints_until_))
    return blocked(stand_in_for_last(), edge_kind::completion);
  if (reports(next.work))
    if (command_ref oldest = reports_.crowded_by())
      return blocked(std::move(oldest), edge_kind::completion);
  return {attempt::kind::issued};
}

pi_result stream::try_mark(marker &place) noexcept {
  if (place.has_end || place.needs_none) return nullptr;
  if (progress_.has_succeeded(place.position)) {
    place.needs_none = true;
    return nullptr;
  }
  // Only a marker that could not be recorded in its turn gets here. One that is late ends late.
  static constexpr pi_error occupied{PI_ERROR_DRIVER, 0, "the driver gave no event for a command"};
  if (occupant_ && occupant_->runner != std::this_thread::get_id()) return &occupied;
  pi_event event = nullptr;
  if (const pi_result error = plugin_.try_call<&pi_plugin::event_record>(handle(), 0U, &event))
    return error;
  place.end = owned<pi_event>(plugin_, event);
  place.has_end.store(true, std::memory_order_release);
  return nullptr;
}

/// More is about to be enqueued, so this is the last chance to mark the end of what is there.
void stream::retire_last() noexcept {
  if (!last_) return;
  if (last_->is_unshared() && !last_->has_end) {
    last_->needs_none.store(false, std::memory_order_relaxed);
    return;
  }
  try_mark(*last_);
  last_ = nullptr;
}

/// Points `last_` at the next position, which others see once the progress is appended to.
std::uint64_t stream::place_next() {
  if (!last_) last_ = new marker;
  return last_->position = progress_.issued() + 1;
}

command_ref stream::stand_in_for_last() {
  command_ref made = command::create(owner_.shared_from_this());
  made->observed = nullptr;
  made->runs_as = command::manner::enqueued;
  made->describe({owner_.domain()});
  made->done.attach(*this, last_);
  agenda none;
  made->issued(progress_, last_->position, none);
  return made;
}

void stream::enqueue_work(command &next, std::unique_lock<mutex> &lock) {
  if (next.runs_as == command::manner::enqueued) {
    auto *launch = std::get_if<operation::launch>(&next.work);
    if (launch && launch->kernel->needs_scratch) {
      give_scratch(*launch, scratch_);
      scratch_.clean_on(handle());
      if (launch->kernel->facts.can_fail) scratch_.distrust();
    }
    reports_.provide(next.work, handle());
    return enqueue(next.work, plugin_, handle());
  }

  struct relocking {
    std::unique_lock<mutex> &lock;
    ~relocking() { lock.lock(); }
  } const at_end{lock};
  lock.unlock();
  assert(holds_no_lock());
  if (auto *call = std::get_if<operation::host_call>(&next.work))
    run_native_command(*call, owner_, handle());
  else
    enqueue(next.work, plugin_, handle());
}

stream::attempt stream::issue(command &next, std::span<const pi_event> awaited,
                              std::uint64_t expected_end) {
  const bool is_timed =
      owner_.is_timed() && (next.from != command::origin::runtime || next.observed);
  const auto record_time = [&] {
    return plugin_.make<pi_event, &pi_plugin::event_record>(handle(), PI_EVENT_TIMED);
  };
  std::unique_lock lock(mutex_, std::defer_lock);
  command_ref occupant = lock_unless_occupied(lock);
  if (expected_end != any_end && (occupant || expected_end != progress_.issued()))
    return {attempt::kind::overtaken};
  if (occupant) return blocked(std::move(occupant), edge_kind::order);
  attempt result = find_blocker(next);
  if (result.outcome != attempt::kind::issued) return result;

  struct vacating {
    stream &own;
    ~vacating() {
      if (own.occupant_) own.set_occupant(nullptr);
    }
  } const at_end{*this};
  if (may_wait_in_driver_ || next.runs_as != command::manner::enqueued) set_occupant(&next);
  // If its edge was all that held the last command, that now needs no event.
  next.drop_dependencies();
  retire_last();
  owned<pi_event> start, end;
  std::exception_ptr refusal;
  try {
    for (const pi_event event : awaited)
      plugin_.call<&pi_plugin::queue_wait_event>(handle(), event);
    if (is_timed) start = record_time();
    enqueue_work(next, lock);
    if (is_timed) end = record_time();
  } catch (...) {
    refusal = std::current_exception(); // and part of it may be in the queue
  }
  result.position = place_next();
  if (next.runs_as == command::manner::blocking) last_blocking_copy_ = result.position;
  if (refusal) {
    reports_.add_refused(result.position);
  } else {
    result.needs_watching = reports_.add(next, result.position);
    if (result.needs_watching && must_print_first(next.work, owner_.device()))
      prints_until_ = result.position;
    if (is_timed) {
      last_->timed_start = std::move(start);
      last_->end = std::move(end);
      last_->has_end = true;
    }
    next.done.attach(*this, last_);
  }
  progress_.append();
  if (refusal) std::rethrow_exception(refusal);
  return result;
}

command_ref stream::end(bool with_users_work) {
  if (with_users_work ? is_known_idle() : !has_own_work()) return nullptr;
  std::unique_lock lock(mutex_, std::defer_lock);
  if (command_ref occupant = lock_unless_occupied(lock)) return occupant;
  if (with_users_work && is_shared_) {
    retire_last();
    place_next();
    try_mark(*last_); // before the user enqueues more
    progress_.append();
  }
  return stand_in_for_last();
}

// Waiting

pi_event stream::event_at(marker &place) {
  if (place.needs_none) return nullptr;
  if (!place.has_end.load(std::memory_order_acquire)) {
    const std::lock_guard lock(mutex_);
    if (const pi_result error = try_mark(place)) throw_error(*error);
    if (place.needs_none) return nullptr;
  }
  return place.end.get();
}

/// One of this queue would wait for later work.
pi_event stream::complete_event_for(marker &passed) {
  const auto idle = plugin_.make<pi_queue, &pi_plugin::queue_create>(owner_.context().handle(),
                                                                     owner_.device().handle(), 0U);
  owned<pi_event> event = plugin_.make<pi_event, &pi_plugin::event_record>(idle.get(), 0U);
  plugin_.call<&pi_plugin::event_wait>(event.get());
  const std::lock_guard lock(mutex_);
  if (!passed.end) passed.end = std::move(event);
  return passed.end.get();
}

/// A driver cannot say which command faulted, and shows a fault in every event from it on.
void stream::note_fault(std::uint64_t position, const pi_error &fault) noexcept {
  const std::exception_ptr failure = make_error(fault);
  const std::uint64_t last = progress_.issued();
  progress_.doubt(std::min(progress_.ended() + 1, position), last);
  scratch_.distrust();
  std::uint64_t reported = faults_reported_through_;
  while (position > reported && !faults_reported_through_.compare_exchange_weak(reported, last)) {
  }
  if (position > reported || is_shared_) owner_.errors().add(failure);
}

/// The work up to `position` has ended with `outcome`.
void stream::settle(std::uint64_t position, pi_result outcome) noexcept {
  if (outcome) {
    const bool has_ended = outcome->status == PI_ERROR_KERNEL_FAULT;
    note_fault(position, *outcome);
    // If the wait itself failed, the work may still be using its memory.
    if (!has_ended) plugin_.try_call<&pi_plugin::queue_finish>(handle());
  }
  if (reports_.has_any_through(position)) reports_.drain_through(position, outcome);
  progress_.end_through(position);
  spares.free_through(position);
}

bool stream::wait_for(marker &place, bool is_background) noexcept {
  if (progress_.has_succeeded(place.position)) return true;
  bool waits_for_whole = false;
  if (!place.has_end.load(std::memory_order_acquire)) {
    const std::lock_guard lock(mutex_);
    waits_for_whole = last_ == &place && !is_background && !is_contended_ && is_open_to_all() &&
                      !progress_.is_doubted(place.position);
    if (waits_for_whole)
      whole_waiters_.fetch_add(1, std::memory_order_relaxed);
    else
      try_mark(place);
  }
  if (place.needs_none && !waits_for_whole) return true;
  const pi_result outcome = place.has_end.load(std::memory_order_acquire)
                                ? plugin_.try_call<&pi_plugin::event_wait>(place.end.get())
                                : plugin_.try_call<&pi_plugin::queue_finish>(handle());
  if (waits_for_whole) whole_waiters_.fetch_sub(1, std::memory_order_release);
  settle(place.position, outcome);
  if (outcome || !progress_.is_doubted(place.position)) return !outcome;
  if (reports_.has_failed_at(place.position)) return false;
  // A wait for the whole queue may not show a fault that another thread has been told of.
  return !waits_for_whole || wait_for(place, true);
}

bool stream::poll(marker &place) noexcept {
  if (progress_.has_ended(place.position)) return true;
  if (!place.has_end.load(std::memory_order_acquire)) {
    std::unique_lock lock(mutex_, std::defer_lock);
    if (lock_unless_occupied(lock)) return false; // the occupant is about to mark the place
    // A driver that gives no event has failed, which a wait reports.
    if (try_mark(place)) return true;
  }
  std::uint32_t is_complete = 0;
  return place.needs_none ||
         plugin_.try_call<&pi_plugin::event_query>(place.end.get(), &is_complete) || is_complete;
}

void stream::finish() noexcept {
  const std::uint64_t position = progress_.issued();
  if (progress_.has_ended(position) && !is_shared_) return;
  settle(position, plugin_.try_call<&pi_plugin::queue_finish>(handle()));
}

bool stream::poll_idle() noexcept {
  if (is_known_idle()) return true;
  if (is_occupied_) return false;
  const std::uint64_t position = progress_.issued();
  std::uint32_t is_idle = 0;
  const pi_result outcome = plugin_.try_call<&pi_plugin::queue_query>(handle(), &is_idle);
  if (outcome && outcome->status != PI_ERROR_KERNEL_FAULT)
    finish();
  else if (outcome || is_idle)
    settle(position, outcome);
  return outcome || is_idle;
}

bool stream::glance() noexcept {
  if (!has_own_work()) return true;
  const std::uint64_t position = progress_.issued();
  if (is_occupied_ || is_shared_ || reports_.has_any_through(position)) return false;
  std::uint32_t is_idle = 0;
  const pi_result outcome = plugin_.try_call<&pi_plugin::queue_query>(handle(), &is_idle);
  if (outcome ? outcome->status != PI_ERROR_KERNEL_FAULT : !is_idle) return false;
  settle(position, outcome);
  return true;
}

bool stream::glance_past_copy() noexcept {
  // A driver returns once it has staged the last bytes. They arrive sooner than a worker would
  // wake.
  constexpr std::chrono::microseconds longest(100);
  const auto start = std::chrono::steady_clock::now();
  while (!glance())
    if (!is_open_to_all() || progress_.issued() != last_blocking_copy_ ||
        std::chrono::steady_clock::now() - start > longest)
      return false;
  return true;
}

} // namespace sycl::detail
