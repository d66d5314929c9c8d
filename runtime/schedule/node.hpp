// The dependency engine. It is told that a command was submitted, issued, completed or failed, and
// answers with what to do next. It calls no plugin, never waits, and runs no user code.
//
// There is no central graph: a node knows what it still waits for, and who waits for it. One that
// cannot start is parked on the first dependency in its way, and is looked at again when that
// moves.
//
//   draft --submit--> parked <--postpone, abandon-- started --issued--> issued
//     |                 '------(start or skip)------> ^ |                 |
//     '--------------------try_start------------------' '--> complete <---'
#pragma once

#include <runtime/schedule/progress.hpp>
#include <runtime/support/small_vector.hpp>

#include <boost/smart_ptr/intrusive_ptr.hpp>

#include <span>
#include <vector>

namespace sycl::detail::schedule {

class node;
using node_ref = boost::intrusive_ptr<node>;

enum class edge_kind : unsigned char {
  order,     ///< the command runs even if the other failed
  data,      ///< it reads what the other leaves in a buffer
  named,     ///< the user gave the other's event
  completion ///< as `order`, but no native queue can wait in its place
};

struct edge {
  node_ref other;
  edge_kind kind;

  bool needs_success() const noexcept {
    return kind == edge_kind::data || kind == edge_kind::named;
  }
};

struct action {
  enum class kind : unsigned char {
    start, ///< run or issue it
    skip,  ///< it is not to run, and all that it follows is complete: say how it ends
    watch, ///< it is issued, and others need to hear when it completes
    wake   ///< a thread asked to know when it is issued or complete
  };
  kind what;
  node_ref subject;
};

/// What is yet to be done. The last is due first.
using agenda = small_vector<action, 2>;

/// All that the engine knows of a command's work.
struct traits {
  /// A native queue can wait only for work of its own domain. Null for work on the host.
  const void *domain = nullptr;
  /// Whether it may be issued while what it follows is still running.
  bool follows_natively = false;
  /// Whether it may fail in a way that its driver does not see, as a kernel with an assert does.
  /// Those that need its success then wait for its end.
  bool can_fail = false;
};

class node {
public:
  enum class state : unsigned char { draft, parked, started, issued, complete };

  node() = default;
  node(const node &) = delete;
  virtual ~node() = default;

  // A draft belongs to its maker. Others may already depend on it.

  void describe(traits work) noexcept { traits_ = work; }
  void depend_on(node &other, edge_kind kind);
  /// Starts it if nothing is in its way, with no action. Otherwise it stays a draft.
  [[nodiscard]] bool try_start() noexcept;
  void submit(agenda &todo);

  // A node that has started belongs to whoever got that answer, until one of these hands it back.

  /// It cannot go on until `other` has.
  void postpone(node &other, edge_kind kind, agenda &todo);
  /// It will not run. It is skipped once `earlier`, and all that it follows, are complete.
  void abandon(std::span<const node_ref> earlier, agenda &todo);
  void issued(const progress &queue, std::uint64_t position, agenda &todo);

  /// Of a node that has started or is issued. Only the first call counts, and is true.
  bool completed(agenda &todo) { return end(false, todo); }
  bool failed(agenda &todo) { return end(true, todo); }

  /// For its owner alone.
  std::span<const edge> dependencies() const noexcept { return {edges_.data(), edges_.size()}; }
  /// For its owner, as it is issued. It keeps a few named ones, for pending_dependencies.
  void drop_dependencies();

  // Any thread may call these.

  state current_state() const noexcept {
    interleave();
    return state_.load(std::memory_order_acquire);
  }
  bool has_left_the_graph() const noexcept { return current_state() >= state::issued; }
  /// These ask no driver, so they may lag.
  bool is_known_to_succeed() const noexcept;
  bool is_known_complete() const noexcept {
    return current_state() == state::complete || is_known_to_succeed();
  }
  /// Valid once it is known to be complete.
  bool has_failed() const noexcept { return has_failed_.load(std::memory_order_relaxed); }
  /// These two are valid once it has left the graph. The first is null for work on the host.
  const progress *native_queue() const noexcept { return queue_; }
  std::uint64_t position() const noexcept { return position_; }
  const traits &work_traits() const noexcept { return traits_; }

  /// Asks for a wake action. False if it has left the graph already.
  [[nodiscard]] bool request_wake();
  /// Has an issued node watched, although nothing may be parked on it.
  void request_watch(agenda &todo);
  /// From now on a native queue may wait in its place. False, with no change, unless it was parked
  /// on `blocker` and may now pass that.
  [[nodiscard]] bool hurry_past(node &blocker, agenda &todo);
  /// What it is parked on, or null.
  node_ref blocker();
  bool has_waiters();
  std::vector<node_ref> pending_dependencies();

  friend void intrusive_ptr_add_ref(node *held) noexcept {
    held->references_.fetch_add(1, std::memory_order_relaxed);
  }
  friend void intrusive_ptr_release(node *held) noexcept {
    if (held->references_.fetch_sub(1, std::memory_order_acq_rel) == 1) delete held;
  }

private:
  using node_list = small_vector<node_ref, 1>;

  bool can_pass(const edge &dependency) noexcept;
  bool native_queue_can_hold(const edge &dependency) const noexcept;
  bool parks_on(const edge &dependency, agenda &todo);
  void advance(agenda &todo);
  bool end(bool has_failed, agenda &todo);
  void leave_graph(std::unique_lock<spin_lock> &lock, agenda &todo);

  std::atomic<std::uint32_t> references_ = 0;
  std::atomic<state> state_ = state::draft;
  std::atomic<bool> has_failed_ = false, is_watched_ = false;
  std::atomic<unsigned char> kept_depth_ = 0;

  // Its owner's.
  traits traits_;
  bool is_cancelled_ = false, is_draining_ = false, is_hurried_ = false;
  std::atomic<std::uint32_t> next_edge_ = 0;
  const progress *queue_ = nullptr;
  std::uint64_t position_ = 0;

  spin_lock lock_; ///< for the rest, once it is no draft
  bool wants_wake_ = false;
  small_vector<edge, 2> edges_;
  node_list waiters_;
};

} // namespace sycl::detail::schedule
