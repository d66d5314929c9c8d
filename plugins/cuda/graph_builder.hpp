// Turns a list of pi_node into a CUgraph. It adds nodes itself and captures no stream, since a
// capture makes other threads' cuCtxSynchronize fail.
#pragma once

#include "cuda/objects.hpp"

namespace spoke::cuda {

struct graph_destroyer {
  void operator()(CUgraph graph) const { driver::destroy_graph.unchecked(graph); }
};

struct built_graph {
  std::unique_ptr<CUgraph_st, graph_destroyer> handle;
  /// For each of the driver's nodes, whether it overlaps its predecessor.
  std::vector<bool> overlaps;
};

/// The context is current. The n-th launch with large arguments gets the n-th of `arguments`, which
/// are added as needed.
built_graph build_graph(device_context &home, std::span<const pi_node> nodes,
                        std::vector<argument_room> &arguments);

} // namespace spoke::cuda
