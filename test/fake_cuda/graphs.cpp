// The fake driver's graphs.
#include "work.hpp"

#include <algorithm>
#include <cstring>

struct CUgraph_st {
  std::vector<node> nodes;
};
struct CUgraphExec_st {
  std::vector<node> nodes;
};

namespace {

std::size_t index_of(CUgraphNode handle) { return reinterpret_cast<std::size_t>(handle) - 1; }

/// Attributes are set without naming the graph, and the plugin builds one at a time.
thread_local CUgraph growing = nullptr;

CUresult add(CUgraphNode *handle, CUgraph graph, const CUgraphNode *before, size_t count,
             node made) {
  for (size_t i = 0; i < count; ++i)
    if (!made.after.insert(index_of(before[i])).second) return CUDA_ERROR_INVALID_VALUE;
  (growing = graph)->nodes.push_back(std::move(made));
  IN_CONTEXT(*handle = reinterpret_cast<CUgraphNode>(graph->nodes.size()));
}

/// The latest node runs as early as its edges allow, so that a missing edge shows.
void run(const std::vector<node> &nodes, std::size_t index, std::vector<bool> &is_done) {
  if (is_done[index]) return;
  is_done[index] = true;
  const node &next = nodes[index];
  std::for_each(next.after.rbegin(), next.after.rend(),
                [&](std::size_t before) { run(nodes, before, is_done); });
  if (next.work) next.work();
}

} // namespace

CUresult cuGraphCreate(CUgraph *graph, unsigned) { ANYWHERE(*graph = new CUgraph_st); }
CUresult cuGraphDestroy(CUgraph graph) { ANYWHERE(delete graph); }

CUresult cuGraphAddEmptyNode(CUgraphNode *handle, CUgraph graph, const CUgraphNode *before,
                             size_t count) {
  return add(handle, graph, before, count, {"empty"});
}

CUresult cuGraphAddKernelNode_v2(CUgraphNode *handle, CUgraph graph, const CUgraphNode *before,
                                 size_t count, const CUDA_KERNEL_NODE_PARAMS *launch) {
  if (launch->grid[1] > 65535 || launch->grid[2] > 65535) return CUDA_ERROR_INVALID_VALUE;
  return add(handle, graph, before, count,
             {"kernel", work_of(launch->function, launch->parameters)});
}

CUresult cuGraphAddMemcpyNode(CUgraphNode *handle, CUgraph graph, const CUgraphNode *before,
                              size_t count, const CUDA_MEMCPY3D *given, CUcontext) {
  if (given->row_bytes == 0 || given->rows == 0 || given->slices != 1)
    return CUDA_ERROR_INVALID_VALUE;
  const auto work = [copy = *given] {
    for (std::size_t row = 0; row < copy.rows; ++row)
      std::memmove(at(copy.to.device) + row * copy.to.pitch,
                   at(copy.from.device) + row * copy.from.pitch, copy.row_bytes);
  };
  return add(handle, graph, before, count, {"copy", work});
}

CUresult cuGraphAddMemsetNode(CUgraphNode *handle, CUgraph graph, const CUgraphNode *before,
                              size_t count, const CUDA_MEMSET_NODE_PARAMS *given, CUcontext) {
  if (given->word_bytes > 4 || given->to % given->word_bytes || given->words == 0)
    return CUDA_ERROR_INVALID_VALUE;
  const auto work = [set = *given] {
    for (std::size_t word = 0; word < set.words; ++word)
      std::memcpy(at(set.to) + word * set.word_bytes, &set.value, set.word_bytes);
  };
  return add(handle, graph, before, count, {"set", work});
}

CUresult cuGraphKernelNodeSetAttribute(CUgraphNode handle, CUlaunchAttributeID attribute,
                                       const CUlaunchAttributeValue *value) {
  if (attribute != CU_LAUNCH_ATTRIBUTE_COOPERATIVE) return CUDA_ERROR_INVALID_VALUE;
  ANYWHERE(growing->nodes.at(index_of(handle)).is_cooperative = value->words[0]);
}

CUresult cuGraphAddDependencies_v2(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                                   const CUgraphEdgeData *edge, size_t count) {
  node &later = graph->nodes.at(index_of(*to));
  if (count != 1) return CUDA_ERROR_INVALID_VALUE;
  if (edge) {
    if (seen().refuses_typed_edges) return CUDA_ERROR_NOT_SUPPORTED;
    if (edge->type != CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC ||
        edge->from_port != programmatic_port || edge->to_port != 0 || later.kind != "kernel" ||
        graph->nodes.at(index_of(*from)).kind != "kernel")
      return CUDA_ERROR_INVALID_VALUE;
    later.overlaps = true;
  }
  return later.after.insert(index_of(*from)).second ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *made, CUgraph graph, unsigned long long) {
  IN_CONTEXT(++seen().graphs_instantiated, seen().last_graph = graph->nodes,
             *made = new CUgraphExec_st{graph->nodes});
}

CUresult cuGraphExecUpdate_v2(CUgraphExec executable, CUgraph graph,
                              CUgraphExecUpdateResultInfo *) {
  constexpr CUresult update_failure = 910;
  const auto is_alike = [](const node &a, const node &b) {
    return a.kind == b.kind && a.after == b.after && a.is_cooperative == b.is_cooperative;
  };
  if (!std::ranges::equal(executable->nodes, graph->nodes, is_alike)) return update_failure;
  IN_CONTEXT(executable->nodes = graph->nodes);
}

CUresult cuGraphLaunch(CUgraphExec graph, CUstream) {
  std::vector<bool> is_done(graph->nodes.size());
  for (std::size_t index = is_done.size(); index-- > 0;) run(graph->nodes, index, is_done);
  IN_CONTEXT(++seen().graph_launches);
}

CUresult cuGraphExecDestroy(CUgraphExec graph) { ANYWHERE(delete graph); }
