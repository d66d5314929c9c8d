// What stands behind an executable command_graph.
//
// Its nodes run one after another. Those that a native queue can take unaided are joined into
// segments; each of the rest, such as a host task, is an ordinary command between two segments.
#pragma once

#include <runtime/replay/recording.hpp>

namespace sycl::detail {

class replay {
public:
  explicit replay(const recording &source);

  bool suits(const queue_impl &queue) const noexcept;

  /// The group's command becomes the first step. Returns the last.
  command_ref submit(command_group &group);

private:
  struct step {
    std::shared_ptr<segment> joined;
    std::shared_ptr<recorded_command> alone;
    std::vector<requirement> requirements;
  };

  void append(const std::shared_ptr<recorded_command> &next);

  const std::shared_ptr<context_impl> context_;
  const device_impl &device_;
  recorded_commands commands_; ///< with those of subgraphs in their place
  std::vector<step> steps_;

  std::mutex mutex_;
  command_ref last_; ///< one run ends before the next begins
};

} // namespace sycl::detail
