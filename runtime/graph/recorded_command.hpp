// A command group that is complete, but kept for a graph instead of being submitted.
#pragma once

#include <runtime/buffer/accessor_impl.hpp>
#include <sycl/ext/oneapi/experimental/graph.hpp>

namespace sycl::detail {

namespace graphs = ext::oneapi::experimental;

/// It never changes once others have it: an update makes another.
struct recorded_command {
  operation::any work;
  std::vector<requirement> requirements = {};
  std::vector<std::shared_ptr<const void>> kept_alive = {};
  std::shared_ptr<executable> subgraph = nullptr;
  graphs::node_type type = graphs::node_type::empty;
  source_position where = {};
};
using recorded_ref = std::shared_ptr<const recorded_command>;

/// A copy of its operation, to be changed. The user's callable stays with `source`.
operation::any copy_of_work(const recorded_ref &source);

} // namespace sycl::detail
