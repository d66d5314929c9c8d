// What stands behind a modifiable command_graph.
#pragma once

#include <runtime/graph/node_body.hpp>
#include <runtime/queue/queue_impl.hpp>

namespace sycl::detail {

class recording : public std::enable_shared_from_this<recording> {
public:
  using index_set = std::set<std::size_t>;

  recording(const std::shared_ptr<context_impl> &context, device_impl &device,
            const property_list &properties);
  ~recording();

  const std::uint64_t id = new_identity();
  /// The queue for command groups that are added by hand. Nothing is submitted to it.
  const std::shared_ptr<queue_impl> own_queue;
  const bool takes_buffers;

  void begin(const std::shared_ptr<queue_impl> &queue);
  /// With null, every queue.
  void end(const queue_impl *queue);
  bool is_recording() const;

  /// The node follows the nodes `after`, and those that its queue, its events and its accessors
  /// order it after.
  graphs::node add(std::shared_ptr<node_body> body, const queue_impl &queue, barrier_kind barrier,
                   index_set after);
  void add_edge(std::size_t from, std::size_t to);

  graphs::node node_at(std::size_t index) { return {shared_from_this(), index}; }
  /// Throws errc::invalid for a node of another graph.
  std::size_t index_of(const graphs::node &node) const;
  static const std::shared_ptr<recording> &graph_of(const graphs::node &node) {
    return node.graph_;
  }

  struct vertex {
    std::shared_ptr<node_body> body;
    index_set predecessors, successors;
    /// Whether a successor needs it to succeed. One that only its queue puts later does not.
    bool has_readers = false;
  };
  /// Copies one member of a vertex.
  template <typename T> T get(std::size_t index, T vertex::*member) const {
    const std::lock_guard lock(mutex_);
    return vertices_[index].*member;
  }
  std::vector<vertex> vertices() const;
  std::size_t size() const;
  /// The nodes that none follows.
  index_set leaves() const;

private:
  /// Orders nodes as a queue or a buffer orders commands.
  struct sequence {
    std::optional<std::size_t> barrier;
    std::vector<std::size_t> since;

    void add_awaited(bool follows_all, index_set &after) const;
    void append(std::size_t index, bool follows_all, bool holds_up_later);
  };

  void connect(std::size_t from, std::size_t to);
  bool leads_to(std::size_t from, std::size_t to) const;

  const bool checks_cycles_;
  mutable ranked_mutex<lock_rank::recording> mutex_;
  std::vector<vertex> vertices_;
  index_set leaves_;
  bool has_edge_backwards_ = false; ///< until then, the order of adding rules out a cycle
  std::map<std::uint64_t, sequence> sequences_; ///< by the id of the queue or buffer
  std::vector<std::weak_ptr<queue_impl>> queues_;
  std::set<std::shared_ptr<buffer_storage>> buffers_; ///< those used since the recording began
};

} // namespace sycl::detail
