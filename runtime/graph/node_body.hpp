// What a node of a modifiable graph does now. Several nodes share that of a dynamic command group.
#pragma once

#include <runtime/graph/parameter.hpp>

#include <set>

namespace sycl::detail {

class node_body {
public:
  struct alternative {
    recorded_ref command;
    std::vector<binding> bindings;
    std::set<std::size_t> after; ///< the nodes whose events it named
  };

  /// `home` is a queue of the graph's device and context.
  node_body(std::uint64_t graph_id, std::shared_ptr<work_queue> home,
            std::vector<alternative> alternatives)
      : graph_id(graph_id), type(alternatives.front().command->type), home_(std::move(home)),
        alternatives_(std::move(alternatives)) {}

  const std::uint64_t graph_id;
  const graphs::node_type type;

  std::vector<alternative> alternatives() const;
  std::size_t active() const noexcept { return active_; }
  /// Throws errc::invalid if there is no such alternative.
  void activate(std::size_t index);

  /// The active command, with its parameters' present values. It is the same object as last time
  /// if nothing has changed.
  recorded_ref current();
  /// Of the active command, which is a kernel.
  void set_geometry(const pi_geometry &geometry);

private:
  template <typename Change> recorded_ref change_active(Change change);
  void rebind(recorded_command &changed, std::vector<binding> &bindings) const;

  const std::shared_ptr<work_queue> home_;
  std::atomic<std::size_t> active_ = 0;
  mutable leaf_mutex mutex_;
  std::vector<alternative> alternatives_;
};

} // namespace sycl::detail
