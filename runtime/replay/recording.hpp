// What stands behind a modifiable command_graph.
#pragma once

#include <runtime/queue/command_group.hpp>
#include <sycl/ext/oneapi/experimental/graph.hpp>

#include <set>

namespace sycl::detail {

namespace graphs = ext::oneapi::experimental;

/// A command group, complete but not submitted.
struct recorded_command {
  operation::any work;
  std::vector<requirement> requirements;
  std::vector<std::shared_ptr<const void>> kept_alive;
  std::shared_ptr<replay> subgraph;
  graphs::node_type type;
  std::string place;
};
using recorded_commands = std::vector<std::shared_ptr<recorded_command>>;

class recording : public std::enable_shared_from_this<recording> {
public:
  recording(const std::shared_ptr<context_impl> &context, device_impl &device,
            const property_list &properties);

  /// The queue for command groups that are added by hand. Nothing is submitted to it.
  const std::shared_ptr<queue_impl> own_queue;

  void begin(queue_impl &queue);
  /// With null, every queue.
  void end(queue_impl *queue);

  /// Takes the group's operation. It follows the nodes `after`, and those that its queue and its
  /// accessors order it after.
  graphs::node add(command_group &group, std::set<std::size_t> after);
  void add_edge(std::size_t from, std::size_t to);

  /// In an order that keeps every edge.
  recorded_commands in_order() const;

  graphs::node node_at(std::size_t index) { return {shared_from_this(), index}; }
  /// Throws errc::invalid for a node of another graph.
  std::size_t index_of(const graphs::node &node) const;

  struct vertex {
    std::shared_ptr<recorded_command> command;
    std::set<std::size_t> predecessors, successors;
  };
  vertex at(std::size_t index) const;
  std::vector<vertex> vertices() const;

private:
  /// Orders nodes as a queue or a buffer orders commands.
  struct sequence {
    std::optional<std::size_t> barrier;
    std::vector<std::size_t> since;

    void append(std::size_t index, bool follows_all, bool holds_up_later,
                std::set<std::size_t> &after);
  };

  const bool takes_buffers_, checks_cycles_;
  mutable std::mutex mutex_;
  std::vector<vertex> vertices_;
  std::vector<std::weak_ptr<queue_impl>> queues_;
  std::map<std::uint64_t, sequence> sequences_; ///< by the id of the queue or buffer
};

} // namespace sycl::detail
