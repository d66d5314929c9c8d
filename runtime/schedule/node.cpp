#include <runtime/schedule/node.hpp>

#include <cassert>
#include <ranges>
#include <utility>

namespace sycl::detail::schedule {
namespace {

/// An issued node keeps its named dependencies, in chains no longer than this.
constexpr unsigned longest_kept_chain = 16;
constexpr auto relaxed = std::memory_order_relaxed;

} // namespace

bool node::is_known_to_succeed() const noexcept {
  const state seen = current_state();
  return seen == state::complete ? !has_failed()
                                 : seen == state::issued && queue_->has_succeeded(position_);
}

void node::depend_on(node &other, edge_kind kind) {
  assert(state_ == state::draft);
  if (&other == this || other.is_known_to_succeed()) return;
  if (edge *last = edges_.empty() ? nullptr : &edges_.back();
      last && last->other == &other && std::max(last->kind, kind) != edge_kind::completion)
    last->kind = std::max(last->kind, kind);
  else
    edges_.push_back({&other, kind});
}

bool node::can_pass(const edge &dependency) noexcept {
  const node &other = *dependency.other;
  const state seen = other.current_state();
  if (seen == state::complete) {
    is_cancelled_ |= dependency.needs_success() && other.has_failed();
    return true;
  }
  if (seen != state::issued) return false;
  if (other.queue_->has_succeeded(other.position_)) return true;
  return (traits_.follows_natively || is_hurried_) && native_queue_can_hold(dependency);
}

bool node::native_queue_can_hold(const edge &dependency) const noexcept {
  const node &other = *dependency.other;
  return !is_draining_ && traits_.domain == other.traits_.domain &&
         dependency.kind != edge_kind::completion &&
         !(other.traits_.can_fail && dependency.needs_success()) &&
         !other.queue_->is_doubted(other.position_);
}

bool node::try_start() noexcept {
  assert(state_ == state::draft);
  for (; next_edge_.load(relaxed) < edges_.size();
       next_edge_.store(next_edge_.load(relaxed) + 1, relaxed))
    if (!can_pass(edges_[next_edge_.load(relaxed)])) return false;
  if (is_cancelled_) return false;
  state_.store(state::started, std::memory_order_release);
  return true;
}

void node::submit(agenda &todo) {
  assert(state_ == state::draft);
  state_.store(state::parked, std::memory_order_release);
  advance(todo);
}

/// If it does, another thread may resume it at once, and the caller must leave it alone.
bool node::parks_on(const edge &dependency, agenda &todo) {
  if (can_pass(dependency)) return false;
  const node_ref other = dependency.other;
  std::unique_lock lock(other->lock_);
  if (can_pass(dependency)) return false;
  const bool is_issued = other->state_.load(relaxed) == state::issued;
  other->waiters_.emplace_back(this);
  lock.unlock();
  if (is_issued) other->request_watch(todo);
  return true;
}

void node::advance(agenda &todo) {
  for (;;) {
    for (; next_edge_.load(relaxed) < edges_.size();
         next_edge_.store(next_edge_.load(relaxed) + 1, relaxed))
      if (parks_on(edges_[next_edge_.load(relaxed)], todo)) return;
    if (!is_cancelled_ || std::exchange(is_draining_, true)) break;
    // Others may be ordered only through this node, so it ends after all that it follows.
    next_edge_.store(0, relaxed);
  }
  state_.store(state::started, std::memory_order_release);
  todo.push_back({is_cancelled_ ? action::kind::skip : action::kind::start, this});
}

void node::postpone(node &other, edge_kind kind, agenda &todo) {
  assert(state_ == state::started && &other != this);
  {
    const std::lock_guard lock(lock_);
    edges_.push_back({&other, kind});
    state_.store(state::parked, std::memory_order_release);
  }
  advance(todo);
}

void node::abandon(std::span<const node_ref> earlier, agenda &todo) {
  assert(state_ == state::started);
  is_cancelled_ = is_draining_ = true;
  {
    const std::lock_guard lock(lock_);
    for (const node_ref &other : earlier) edges_.push_back({other, edge_kind::order});
    next_edge_.store(0, relaxed);
    state_.store(state::parked, std::memory_order_release);
  }
  advance(todo);
}

void node::drop_dependencies() {
  assert(state_ == state::started);
  if (edges_.empty()) return;
  small_vector<node_ref, 2> dropped; // after the lock
  const std::lock_guard lock(lock_);
  for (edge &dependency : edges_) {
    const unsigned depth = dependency.other->kept_depth_.load(relaxed) + 1;
    if (dependency.kind == edge_kind::named && depth < longest_kept_chain)
      kept_depth_.store(std::max<unsigned>(kept_depth_.load(relaxed), depth), relaxed);
    else
      dropped.push_back(std::move(dependency.other));
  }
  edges_.erase(std::ranges::remove(edges_, nullptr, &edge::other).begin(), edges_.end());
}

void node::leave_graph(std::unique_lock<spin_lock> &lock, agenda &todo) {
  const bool wakes = std::exchange(wants_wake_, false);
  if (!waiters_.empty()) {
    const node_list waiters = std::exchange(waiters_, {});
    lock.unlock();
    for (const node_ref &each : waiters | std::views::reverse) each->advance(todo);
  }
  if (wakes) todo.push_back({action::kind::wake, this});
}

void node::issued(const progress &queue, std::uint64_t position, agenda &todo) {
  assert(state_ == state::started || (state_ == state::draft && edges_.empty()));
  assert(traits_.domain && !is_cancelled_);
  queue_ = &queue;
  position_ = position;
  std::unique_lock lock(lock_);
  state_.store(state::issued, std::memory_order_release);
  leave_graph(lock, todo);
}

bool node::end(bool has_failed, agenda &todo) {
  decltype(edges_) dropped; // after the lock
  std::unique_lock lock(lock_);
  if (state_.load(relaxed) == state::complete) return false;
  assert(state_ == state::started || state_ == state::issued);
  if (!edges_.empty()) dropped.swap(edges_);
  has_failed_.store(has_failed, relaxed);
  state_.store(state::complete, std::memory_order_release);
  leave_graph(lock, todo);
  return true;
}

bool node::request_wake() {
  const std::lock_guard lock(lock_);
  if (state_.load(relaxed) >= state::issued) return false;
  return wants_wake_ = true;
}

void node::request_watch(agenda &todo) {
  assert(state_ >= state::issued);
  if (!is_watched_.exchange(true, relaxed)) todo.push_back({action::kind::watch, this});
}

bool node::hurry_past(node &blocker, agenda &todo) {
  const node_ref own = this;
  {
    const std::lock_guard lock(blocker.lock_);
    // While it is among the waiters, nobody else can resume it.
    const auto place = std::ranges::find(blocker.waiters_, own);
    if (place == blocker.waiters_.end() || blocker.state_.load(relaxed) != state::issued ||
        !native_queue_can_hold(edges_[next_edge_.load(relaxed)]))
      return false;
    blocker.waiters_.erase(place);
  }
  is_hurried_ = true;
  advance(todo);
  return true;
}

node_ref node::blocker() {
  if (current_state() != state::parked) return nullptr;
  const std::lock_guard lock(lock_);
  const std::size_t index = next_edge_.load(relaxed);
  return index < edges_.size() ? edges_[index].other : nullptr;
}

bool node::has_waiters() {
  const std::lock_guard lock(lock_);
  return !waiters_.empty();
}

std::vector<node_ref> node::pending_dependencies() {
  std::vector<node_ref> found;
  const std::lock_guard lock(lock_);
  for (const edge &dependency : edges_)
    if (!dependency.other->is_known_complete()) found.push_back(dependency.other);
  return found;
}

} // namespace sycl::detail::schedule
