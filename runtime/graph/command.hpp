// A node of the command graph.
//
// A command is issued to a native queue as soon as that queue can wait for its dependencies itself.
// Until then it is parked on the first dependency that is in its way, and whoever moves that one on
// resumes it. There is no central graph and no global lock: a command knows only what it still
// waits for, and who waits for it.
#pragma once

#include <runtime/graph/operation.hpp>
#include <runtime/graph/recycled.hpp>

#include <boost/smart_ptr/intrusive_ptr.hpp>
#include <sycl/event.hpp>

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace sycl::detail {

class lane;
class queue_impl;
class recording;
struct observation;

using command_ref = boost::intrusive_ptr<command>;
inline void intrusive_ptr_add_ref(command *held) noexcept { retain(held); }
inline void intrusive_ptr_release(command *held) noexcept { release(held); }

enum class edge_kind : unsigned char {
  order, ///< the command runs even if the other failed
  data,  ///< it reads what the other leaves in a buffer
  named  ///< the user gave the other's event
};

class command final : public recycled<command> {
public:
  /// `queue` runs it and gets its errors. Only a host_step may have none.
  static command_ref create(std::shared_ptr<queue_impl> queue, operation::any work = {});
  ~command();

  // Before it starts, a command belongs to its maker.

  operation::any work;
  /// Released when the command is complete.
  std::vector<std::shared_ptr<const void>> kept_alive;
  /// Whether it is the user's, so that its queue waits for it and times it.
  bool is_submitted = false;
  /// Whether others count on it to give a buffer a value, even if its launch is refused.
  bool replaces_data = false;
  /// Set for the commands by which a queue orders later ones.
  bool stays_on_first_lane = false;
  /// Of a host accessor's command: the thread that made it.
  std::thread::id holder;

  /// Null unless the program is being checked or traced.
  std::unique_ptr<observation> observed;
  /// Set when it only stands for a node of a graph, in the event of a recording queue.
  struct graph_node {
    std::weak_ptr<recording> graph;
    std::size_t index;
  };
  std::unique_ptr<const graph_node> recorded;

  void depend_on(const command_ref &other, edge_kind kind);
  /// `other` has not started.
  void follow_dependencies_of(const command &other);

  /// Issues or parks it. A failure that this thread meets at once is returned; later ones go to the
  /// queue's asynchronous errors.
  [[nodiscard]] std::exception_ptr try_start();
  void start();
  /// Starts it after waiting for its dependencies, which spares a change of threads.
  void start_when_ready();

  /// A command that does nothing, and ends when what is now on the lane has.
  static command_ref end_of(std::shared_ptr<queue_impl> queue, lane &busy);
  /// Whether it can be put behind its dependencies in a native queue.
  bool waits_natively() const { return !runs_on_host() && !may_block_its_issuer(); }

  // Any thread may ask these.

  void wait();
  /// Asks no driver, so it may lag.
  bool is_known_complete() const noexcept;
  info::event_command_status status();
  bool has_left_the_graph() const noexcept;
  /// Valid once it is known to be complete.
  bool has_failed() const noexcept { return failed_; }
  /// Null until it has been issued, and for work on the host.
  lane *issued_to() const noexcept;
  std::uint64_t position() const noexcept { return position_; }
  std::uint64_t id() const noexcept { return id_; }
  const std::shared_ptr<queue_impl> &queue() const noexcept { return queue_; }
  std::vector<command_ref> incomplete_dependencies();
  void wait_until_issued();

  enum class moment { submit, start, end };
  std::uint64_t time_of(moment which);

  /// The events that make_event was given.
  std::vector<owned<pi_event>> imported;

  /// Whether this thread is destroying a host task's callable, and so must not wait for commands.
  static bool is_ending_host_task() noexcept;

private:
  friend class lane;
  friend void retain(command *) noexcept;
  friend void release(command *) noexcept;

  enum class state : unsigned char { parked, running, issued, complete };
  struct edge {
    command_ref other;
    edge_kind kind;
  };
  using worklist = small_vector<command_ref, 2>;

  command(std::shared_ptr<queue_impl> queue, operation::any given);

  static void resume(worklist &ready);
  std::exception_ptr advance(worklist &ready);
  bool passes(const edge &dependency);
  bool can_follow_natively(const command &other) const;
  bool is_held_only_by(const command &follower) const noexcept;
  bool runs_on_host() const;
  bool may_block_its_issuer() const;
  std::exception_ptr issue(lane &target, worklist &ready);
  lane &choose_lane();
  void drop_callable();
  void run_host_task();
  void note_parked();
  void move_to(state next, bool failed, worklist &ready);
  void report(const std::exception_ptr &error) const;

  std::atomic<std::uint32_t> references_ = 0;
  const std::uint64_t id_;
  const std::shared_ptr<queue_impl> queue_;
  std::uint64_t host_times_[3] = {};

  // Only the thread that advances the command changes these.
  std::size_t next_dependency_ = 0;
  bool is_cancelled_ = false, is_draining_ = false, is_listed_ = false, is_at_submission_ = false;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::atomic<state> state_ = state::parked;
  std::atomic<bool> failed_ = false;
  std::atomic<unsigned> kept_depth_ = 0;
  small_vector<edge, 2> dependencies_;
  worklist waiters_;

  // Set by the lane, before the state says so.
  lane *lane_ = nullptr;
  std::uint64_t position_ = 0;
  owned<pi_event> start_marker_, marker_; ///< under the lane's lock
};

} // namespace sycl::detail
