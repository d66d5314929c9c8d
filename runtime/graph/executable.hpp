// What stands behind an executable command_graph.
#pragma once

#include <runtime/graph/run_plan.hpp>

namespace sycl::detail {

class executable {
public:
  executable(const recording &source, bool is_updatable);
  executable(const executable &) = delete;
  /// Does not wait: its plan ends when its last run has.
  ~executable();

  bool suits(const queue_impl &queue) const noexcept;

  // These throw errc::invalid, and change nothing, where the extension forbids the update.
  void update(list_view<graphs::node> nodes);
  void update(const recording &source);

  /// With all updates so far. They are gathered until then, so many cost no more than one.
  std::shared_ptr<const run_plan> plan();

  /// `first` is the user's command. The result ends when all of the run has.
  command_ref enter(queue_impl &queue, const command_ref &first, submission &pending);

private:
  using changes = std::map<std::uint32_t, recorded_ref>; ///< by their places in the plan

  executable(const recording &source, const std::vector<recording::vertex> &vertices,
             bool is_updatable);

  void require_updatable() const;
  void note(changes added);

  const std::shared_ptr<context_impl> context_;
  const device_impl &device_;
  const bool is_updatable_;
  struct known_node {
    graphs::node_type type;
    recording::index_set predecessors;
    std::uint32_t place;
  };
  std::vector<known_node> nodes_; ///< of a graph that can be updated, by their indices
  /// The graphs whose nodes it takes: that which it was made from, and the last that updated it.
  const std::uint64_t first_source_;
  std::atomic<std::uint64_t> last_source_;

  ranked_mutex<lock_rank::planning> planning_mutex_;
  std::atomic<bool> has_changes_ = false; ///< until they are in the plan

  ranked_mutex<lock_rank::executable_graph> mutex_;
  changes changes_;
  std::shared_ptr<const run_plan> plan_;
  command_ref last_; ///< one run ends before the next begins
};

} // namespace sycl::detail
