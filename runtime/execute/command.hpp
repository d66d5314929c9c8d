// One thing to do: a node of the dependency engine, with its operation and its completion.
#pragma once

#include <runtime/execute/completion.hpp>
#include <runtime/execute/operation.hpp>
#include <runtime/schedule/node.hpp>

#include <boost/intrusive/list_hook.hpp>
#include <sycl/event.hpp>

namespace sycl::detail {

class recording;
struct observation;

using command_ref = boost::intrusive_ptr<command>;
using schedule::agenda;
using schedule::edge_kind;

class command final : public schedule::node, public recycled<command> {
  /// It comes first, since it holds the context that the other members' events are of.
  const std::shared_ptr<work_queue> queue_;

public:
  /// `queue` runs it and gets its errors. Only a host_step may have none.
  static command_ref create(std::shared_ptr<work_queue> queue);
  static command_ref create(std::shared_ptr<work_queue> queue, operation::any work);
  /// Every node of the runtime is a command.
  static command &of(schedule::node &each) noexcept { return static_cast<command &>(each); }
  ~command() override;

  /// Tells the engine of the dependency, and observers too.
  void follow(command &other, edge_kind kind);

  std::uint64_t id() const noexcept { return id_; }
  const std::shared_ptr<work_queue> &queue() const noexcept { return queue_; }
  /// Null until it has been issued, and for work on the host.
  stream *issued_to() const noexcept { return has_left_the_graph() ? done.issued_to() : nullptr; }

  enum class origin : unsigned char {
    runtime,   ///< such as a buffer's transfer
    graph,     ///< a step between the first and the last of a graph's run
    submission ///< its queue waits for it
  };
  enum class manner : unsigned char {
    host_step,      ///< the runtime's own work on the host
    host_task,      ///< the user's, on a worker
    enqueued,       ///< the driver takes it at once
    native_command, ///< the user's code enqueues it, for as long as that likes
    blocking        ///< enqueuing it waits until it is done, as with a copy of pageable memory
  };

  // Its maker sets these.

  operation::any work;
  /// Released when the command is complete.
  std::vector<std::shared_ptr<const void>> kept_alive;
  origin from = origin::runtime;
  /// Whether others count on it to give a buffer a value, even if its launch is refused.
  bool replaces_data = false;
  /// Set for those of an in-order queue.
  bool stays_on_first_stream = false;
  bool is_small_download = false; ///< of the user's, as spoke/small_download.hpp has it
  /// Of a host accessor's command: the thread that made it.
  std::thread::id holder;
  /// Of the last command of a graph's run: the first, at which its time starts.
  command_ref timed_from;
  /// The events that make_event was given.
  std::vector<owned<pi_event>> imported;
  /// Null unless the program is being checked or traced.
  std::unique_ptr<observation> observed;
  /// Set when it only stands for a node of a graph, in the event of a recording queue.
  struct graph_node {
    std::weak_ptr<recording> graph;
    std::size_t index;
  };
  std::unique_ptr<const graph_node> recorded;

  // The executor's.

  manner runs_as = manner::host_step;
  enum class refusal : unsigned char { none, thrown, reported };
  refusal refused = refusal::none;
  bool uses_device = false; ///< all do but the host's steps, and tasks with no interop_handle
  bool follows_stream_end = false;
  std::atomic<std::uint32_t> is_woken = false;
  std::atomic<std::thread::id> runner; ///< of a host task, or of what occupies a stream
  completion done;

  // Its queue's, while it is open.

  boost::intrusive::list_member_hook<> open_hook;
  std::uint64_t open_number = 0;

private:
  explicit command(std::shared_ptr<work_queue> queue);

  const std::uint64_t id_ = new_identity();
};

/// For the histories of buffers. Observers want every edge, however the commands were timed.
inline bool is_settled(const command_ref &each) noexcept {
  return !each->observed && each->is_known_to_succeed();
}
inline bool is_known_to_fail(const command_ref &each) noexcept {
  return each->current_state() == command::state::complete && each->has_failed();
}
void drop_implied(std::vector<command_ref> &readers);

} // namespace sycl::detail
