// A run of a graph's operations that a native queue takes as one.
#pragma once

#include <runtime/graph/operation.hpp>
#include <runtime/platform/context_impl.hpp>

#include <mutex>

namespace sycl::detail {

struct segment {
  std::shared_ptr<context_impl> context;
  std::vector<std::shared_ptr<const void>> kept_alive;

  std::mutex mutex; ///< for the rest, which lanes change
  std::vector<operation::any> operations;
  /// Those that get scratch memory or a print buffer from the lane that they run on.
  std::vector<std::size_t> needing_lane_memory;
  bool may_be_native = false;
  owned<pi_graph> native;
};

} // namespace sycl::detail
