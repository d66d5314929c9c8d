// A finalized graph as the commands that each of its runs submits. It never changes.
//
// Nodes that a native queue can take unaided are joined into segments. Each of the rest, such as a
// host task or a kernel whose failure must stop its readers, is an ordinary command, which waits
// only for what the graph's edges say.
#pragma once

#include <runtime/execute/host_call.hpp>
#include <runtime/execute/segment.hpp>
#include <runtime/graph/partition.hpp>
#include <runtime/graph/recording.hpp>

namespace sycl::detail {

/// A graph's nodes in an order that keeps every edge, with those of its subgraphs in their place.
struct flat_graph {
  /// Throws errc::invalid if they have a cycle.
  explicit flat_graph(const std::vector<recording::vertex> &vertices);

  std::vector<recorded_ref> commands;
  edge_lists after;
  std::vector<bool> has_readers; ///< see recording::vertex
  /// By the index of a recording's node: its place here, or that of a subgraph's end.
  index_list place_of;

private:
  std::uint32_t add(recorded_ref command, index_list earlier, bool is_read = false);
  std::uint32_t add_subgraph(const flat_graph &inner, index_list earlier, bool is_read);
};

class run_plan {
public:
  /// `replaced` is the plan of a graph with the same edges, which this one is an update of.
  run_plan(const std::shared_ptr<context_impl> &context, const device_impl &device,
           flat_graph nodes, const run_plan *replaced = nullptr);

  const flat_graph &nodes() const noexcept { return nodes_; }
  /// Whether a run can be issued only when the one before is complete.
  bool has_reports() const noexcept { return has_reports_; }

  /// Throws errc::invalid if a run would use memory that the user has taken back.
  void require_live_buffers() const;

  /// Enters one run. `first` is the user's command; the result ends when all of the run has.
  command_ref enter(queue_impl &queue, const command_ref &first, submission &pending) const;

private:
  struct step {
    std::shared_ptr<segment> joined;
    recorded_ref alone;
    std::shared_ptr<recorded_native_work> native; ///< of a native command
    std::vector<requirement> requirements;
    graph_step shape;
    bool is_last = true; ///< no other step follows it
  };

  std::shared_ptr<segment> join(const graph_step &shape, const device_impl &device,
                                const segment *replaced) const;
  static operation::any work_of(const step &source);

  const std::shared_ptr<context_impl> context_; ///< which outlives the native graphs
  flat_graph nodes_;
  std::vector<step> steps_;
  bool has_reports_ = false;
};

} // namespace sycl::detail
