#include <runtime/graph/command.hpp>

#include <runtime/execution/host_call.hpp>
#include <runtime/execution/workers.hpp>
#include <runtime/observe/observer.hpp>
#include <runtime/queue/queue_impl.hpp>

#include <chrono>

namespace sycl::detail {
namespace {

/// An issued command keeps its named dependencies for get_wait_list, in chains no longer than this.
constexpr unsigned longest_kept_chain = 16;

std::atomic<std::uint64_t> last_id = 0;
thread_local bool ending_host_task = false;

std::uint64_t now() {
  return std::chrono::steady_clock::now().time_since_epoch() / std::chrono::nanoseconds(1);
}

} // namespace

void retain(command *submitted) noexcept {
  submitted->references_.fetch_add(1, std::memory_order_relaxed);
}

void release(command *submitted) noexcept {
  if (submitted->references_.fetch_sub(1, std::memory_order_acq_rel) == 1 && !forked())
    delete submitted;
}

std::uint64_t new_identity() noexcept {
  return last_id.fetch_add(1, std::memory_order_relaxed) + 1;
}

command::command(std::shared_ptr<queue_impl> queue, operation::any given)
    : work(std::move(given)), id_(new_identity()), queue_(std::move(queue)) {
  if (!queue_) return;
  if (queue_->is_observed()) observed = std::make_unique<observation>();
  if (observed || queue_->is_profiling()) host_times_[0] = now();
}

command_ref command::create(std::shared_ptr<queue_impl> queue, operation::any work) {
  return new command(std::move(queue), std::move(work));
}

command_ref command::end_of(std::shared_ptr<queue_impl> queue, lane &busy) {
  command_ref end = create(std::move(queue));
  worklist none;
  (void)end->issue(busy, none);
  return end;
}

command::~command() {
  if (lane_) lane_->forget(*this);
  // Events go before their context, which the queue holds.
  imported.clear();
}

bool command::is_ending_host_task() noexcept { return ending_host_task; }

void command::follow_dependencies_of(const command &other) {
  for (const edge &dependency : other.dependencies_) depend_on(dependency.other, edge_kind::order);
}

void command::depend_on(const command_ref &other, edge_kind kind) {
  if (observed && other != this) observed->follows.push_back(other->id_);
  if (other == this || (other->is_known_complete() && !other->has_failed())) return;
  if (!dependencies_.empty() && dependencies_.back().other == other)
    dependencies_.back().kind = std::max(dependencies_.back().kind, kind);
  else
    dependencies_.push_back({other, kind});
}

std::exception_ptr command::try_start() {
  if (observed) observe_start(this);
  worklist ready;
  is_at_submission_ = true;
  std::exception_ptr error = advance(ready);
  resume(ready);
  return error;
}

void command::start() {
  if (observed) observe_start(this);
  worklist ready{this};
  resume(ready);
}

void command::start_when_ready() {
  for (const edge &dependency : dependencies_) dependency.other->wait();
  start();
}

void command::resume(worklist &ready) {
  while (!ready.empty()) {
    const command_ref next = std::move(ready.back());
    ready.pop_back();
    next->is_at_submission_ = false;
    (void)next->advance(ready);
  }
}

void command::report(const std::exception_ptr &error) const {
  if (queue_) queue_->report(error);
}

bool command::is_held_only_by(const command &follower) const noexcept {
  const auto edges = std::ranges::count_if(follower.dependencies_,
                                           [&](const edge &each) { return each.other == this; });
  return references_.load(std::memory_order_relaxed) == edges;
}

bool command::runs_on_host() const {
  if (is_draining_) return true;
  const auto *call = std::get_if<operation::host_call>(&work);
  return call ? call->kind != host_function_kind::native_command
              : std::holds_alternative<operation::host_step>(work);
}

bool command::may_block_its_issuer() const {
  const auto *copy = std::get_if<operation::copy>(&work);
  return copy && !copy->parts.empty() && queue_->device().has(PI_FEATURE_BLOCKING_PAGEABLE_COPY) &&
         (copy->parts[0].to_kind == PI_MEMORY_PAGEABLE ||
          copy->parts[0].from_kind == PI_MEMORY_PAGEABLE);
}

bool command::can_follow_natively(const command &other) const {
  if (!waits_natively() || other.lane_->has_faulted()) return false;
  // What a kernel that faults has left must not reach the host's copy of a buffer.
  if (const auto *copy = std::get_if<operation::copy>(&work);
      copy && !is_submitted && copy->parts[0].to_kind == PI_MEMORY_PAGEABLE)
    return false;
  const context_impl &own = queue_->context(), &theirs = other.queue_->context();
  return &own == &theirs || (&own.get_plugin() == &theirs.get_plugin() &&
                             queue_->device().has(PI_FEATURE_CROSS_CONTEXT_WAIT));
}

/// Parks the command on the dependency if that is in its way. Another thread may then resume it at
/// once, so the caller must leave it alone.
bool command::passes(const edge &dependency) {
  const command_ref other = dependency.other;
  if (!other->is_known_complete()) {
    if (other->state_ == state::issued && can_follow_natively(*other)) return true;
    note_parked();
    std::unique_lock lock(other->mutex_);
    const state seen = other->state_;
    if (seen == state::issued && can_follow_natively(*other)) return true;
    if (seen != state::complete) {
      other->waiters_.emplace_back(this);
      lock.unlock();
      if (seen == state::issued) other->lane_->watch(other);
      return false;
    }
  }
  is_cancelled_ |= dependency.kind != edge_kind::order && other->has_failed();
  return true;
}

void command::note_parked() {
  if (is_submitted && !std::exchange(is_listed_, true)) queue_->list_open(this);
}

std::exception_ptr command::advance(worklist &ready) {
  for (; next_dependency_ < dependencies_.size(); ++next_dependency_)
    if (!passes(dependencies_[next_dependency_])) return nullptr;

  if (is_cancelled_ && !std::exchange(is_draining_, true)) {
    // Others may be ordered only through this command, so it ends after all that it follows.
    if (stays_on_first_lane) {
      command_ref earlier = end_of(queue_, queue_->first_lane());
      const std::lock_guard lock(mutex_);
      dependencies_.push_back({std::move(earlier), edge_kind::order});
    }
    next_dependency_ = 0;
    return advance(ready);
  }
  if (is_cancelled_ && is_submitted)
    report(make_error(errc::runtime, "a command was not run, since one that it depends on failed"));
  if (runs_on_host() && std::holds_alternative<operation::host_call>(work)) {
    note_parked();
    run_on_worker([self = command_ref(this)] { self->run_host_task(); });
    return nullptr;
  }
  if (runs_on_host()) {
    if (const auto *step = std::get_if<operation::host_step>(&work); !is_cancelled_ && step->run)
      step->run();
    move_to(state::complete, is_cancelled_, ready);
    return nullptr;
  }
  lane &target = choose_lane();
  if (!may_block_its_issuer() || target.poll_idle()) return issue(target, ready);
  note_parked();
  run_on_worker([self = command_ref(this), &target] {
    worklist resumed;
    self->is_at_submission_ = false;
    target.finish();
    (void)self->issue(target, resumed);
    resume(resumed);
  });
  return nullptr;
}

/// A chain of commands stays on one native queue, where it needs no events.
lane &command::choose_lane() {
  if (stays_on_first_lane) return queue_->first_lane();
  for (const edge &dependency : dependencies_) {
    const command &other = *dependency.other;
    if (lane *theirs = other.issued_to();
        theirs && other.queue_ == queue_ && theirs->ends_at(other.position_))
      return *theirs;
  }
  return queue_->free_lane();
}

std::exception_ptr command::issue(lane &target, worklist &ready) {
  try {
    small_vector<pi_event, 4> awaited;
    for (const edge &dependency : dependencies_) {
      command &other = *dependency.other;
      if (!other.is_known_complete() && other.lane_ != &target)
        awaited.push_back(other.lane_->marker_of(other));
    }
    target.issue(*this, {awaited.data(), awaited.size()});
  } catch (...) {
    // All of these are with a driver, so this waits for no host task.
    for (const edge &dependency : dependencies_) dependency.other->wait();
    target.finish();
    drop_callable();
    // A refusal that submit throws leaves the buffers as they were.
    const bool is_thrown = is_at_submission_;
    if (!is_thrown) report(std::current_exception());
    move_to(state::complete, !is_thrown || replaces_data, ready);
    return is_thrown ? std::current_exception() : nullptr;
  }
  drop_callable();
  const bool needs_watching = !kept_alive.empty();
  move_to(state::issued, false, ready);
  if (needs_watching) target.watch(this);
  return nullptr;
}

/// What it captured is gone by the time anyone sees the command complete. It may have captured
/// accessors, whose buffers' histories hold this command.
void command::drop_callable() {
  if (!std::holds_alternative<operation::host_call>(work)) return;
  ending_host_task = true;
  work = {};
  ending_host_task = false;
}

void command::run_host_task() {
  state_ = state::running;
  if (!is_cancelled_) {
    // What it does may tell other threads that all before it is complete.
    if (observed) notify(&observer::awaited_command, id_);
    host_times_[1] = now();
    try {
      run_host_call(std::get<operation::host_call>(work), *queue_);
    } catch (...) {
      report(std::current_exception());
    }
    host_times_[2] = now();
  }
  drop_callable();
  worklist ready;
  move_to(state::complete, is_cancelled_, ready);
  resume(ready);
}

void command::move_to(state next, bool failed, worklist &ready) {
  // These are destroyed after the lock is released.
  decltype(dependencies_) dropped;
  decltype(kept_alive) released;
  bool leaves_the_graph = false;
  {
    const std::lock_guard lock(mutex_);
    if (state_ == state::complete) return;
    leaves_the_graph = state_ != state::issued;
    for (edge &dependency : dependencies_) {
      const unsigned depth = dependency.other->kept_depth_ + 1;
      if (next == state::issued && dependency.kind == edge_kind::named &&
          depth < longest_kept_chain)
        kept_depth_ = std::max(kept_depth_.load(), depth);
      else
        dropped.push_back(std::move(dependency));
    }
    dependencies_.erase(std::ranges::remove(dependencies_, nullptr, &edge::other).begin(),
                        dependencies_.end());
    if (next == state::complete) released.swap(kept_alive);
    failed_.store(failed, std::memory_order_relaxed);
    state_.store(next, std::memory_order_release);
    std::move(waiters_.rbegin(), waiters_.rend(), std::back_inserter(ready));
    waiters_.clear();
  }
  changed_.notify_all();
  if (leaves_the_graph && is_listed_) queue_->unlist_open(this);
}

bool command::has_left_the_graph() const noexcept { return state_ >= state::issued; }

lane *command::issued_to() const noexcept { return has_left_the_graph() ? lane_ : nullptr; }

bool command::is_known_complete() const noexcept {
  const state seen = state_.load(std::memory_order_acquire);
  return seen == state::complete || (seen == state::issued && lane_->has_passed(position_));
}

void command::wait_until_issued() {
  refuse_if_forked();
  if (has_left_the_graph()) return;
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return has_left_the_graph(); });
}

void command::wait() {
  wait_until_issued();
  if (state_ == state::complete) return;
  const bool failed = !lane_->wait_for(*this);
  worklist ready;
  move_to(state::complete, failed, ready);
  resume(ready);
}

info::event_command_status command::status() {
  refuse_if_forked();
  const state seen = state_;
  if (seen == state::parked) return info::event_command_status::submitted;
  if (seen == state::running || (seen == state::issued && !lane_->poll(*this)))
    return info::event_command_status::running;
  wait();
  return info::event_command_status::complete;
}

std::vector<command_ref> command::incomplete_dependencies() {
  refuse_if_forked();
  std::vector<command_ref> found;
  const std::lock_guard lock(mutex_);
  for (const edge &dependency : dependencies_)
    if (dependency.other->is_submitted && !dependency.other->is_known_complete() &&
        std::ranges::count(found, dependency.other) == 0)
      found.push_back(dependency.other);
  return found;
}

std::uint64_t command::time_of(moment which) {
  if (which == moment::submit) return host_times_[0];
  wait();
  if (!lane_) return std::max(host_times_[0], host_times_[static_cast<int>(which)]);
  // The device's clock is matched to the host's only so well.
  const std::uint64_t start = std::max(host_times_[0], lane_->time_of(start_marker_.get()));
  return which == moment::start ? start : std::max(start, lane_->time_of(marker_.get()));
}

} // namespace sycl::detail
