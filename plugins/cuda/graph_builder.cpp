#include "cuda/graph_builder.hpp"

#include "cuda/steps.hpp"

#include <algorithm>
#include <optional>
#include <utility>

namespace spoke::cuda {
namespace {

void refuse_pageable(pi_memory_kind kind) {
  if (kind == PI_MEMORY_PAGEABLE)
    throw error(PI_ERROR_UNSUPPORTED, "a CUDA graph cannot hold work on pageable memory");
}

/// If any GPU lacks concurrent access, a copy node must be told where managed memory lies.
CUDA_MEMCPY3D::side side_of(const copy_step::side &side, std::size_t rows) {
  const bool needs_place =
      side.kind == PI_MEMORY_SHARED &&
      !std::ranges::all_of(all_devices(), &pi_device_t::has_concurrent_managed_access);
  CUDA_MEMCPY3D::side made{};
  made.memory_type = needs_place ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_UNIFIED;
  made.device = side.address;
  made.pitch = rows > 1 ? side.pitch : 0;
  return made;
}

/// Each pi_node becomes a chain of the driver's nodes, which may be empty.
class graph_sink final : public step_sink {
public:
  graph_sink(device_context &context, std::vector<argument_room> &arguments)
      : step_sink(context), arguments_(arguments) {
    CUgraph made = nullptr;
    driver::create_graph(&made, 0);
    graph_.handle.reset(made);
  }

  void add(const pi_node &node) {
    begin_after({node.after, node.after_count});
    switch (node.kind) {
    case PI_NODE_EMPTY: break;
    case PI_NODE_LAUNCH: add_launch(*this, node.kernel, node.launch); break;
    case PI_NODE_COPY:
      refuse_pageable(node.copy.to_kind);
      refuse_pageable(node.copy.from_kind);
      add_copy(*this, node.copy);
      break;
    case PI_NODE_FILL:
      refuse_pageable(node.fill.kind);
      add_fill(*this, node.fill);
      break;
    default: throw error(PI_ERROR_UNSUPPORTED, "a CUDA graph cannot hold this kind of node");
    }
    // Handing several predecessors on to each successor would multiply the edges.
    if (awaited_.size() > 1) append(driver::add_empty_node);
    ends_.push_back(awaited_.empty() ? std::nullopt : std::optional(awaited_.front()));
  }

  built_graph finish() && { return std::move(graph_); }

private:
  struct vertex {
    CUgraphNode handle;
    bool may_be_overlapped;
  };

  void begin_after(std::span<const std::uint32_t> earlier) {
    awaited_.clear();
    for (const std::uint32_t index : earlier) {
      if (index >= ends_.size())
        throw error(PI_ERROR_INVALID, "a graph's node follows one that is not before it");
      if (ends_[index]) awaited_.push_back(*ends_[index]);
    }
    // Nodes without steps may stand for the same predecessor, and the driver takes an edge once.
    std::ranges::sort(awaited_);
    awaited_.erase(std::unique(awaited_.begin(), awaited_.end()), awaited_.end());
  }

  /// Adds a node behind those that are awaited, and awaits it instead.
  template <typename Function, typename... Parameters>
  vertex &append(const Function &add_node, Parameters... parameters) {
    std::vector<CUgraphNode> before;
    before.reserve(awaited_.size());
    for (const std::size_t index : awaited_) before.push_back(vertices_[index].handle);
    CUgraphNode made = nullptr;
    add_node(&made, graph_.handle.get(), before.empty() ? nullptr : before.data(), before.size(),
             parameters...);
    awaited_ = {vertices_.size()};
    graph_.overlaps.push_back(false);
    return vertices_.emplace_back(vertex{made, false});
  }

  /// Only a link of a chain of kernels overlaps, as it would in a stream: griddepcontrol.wait then
  /// stands for all that the kernel must follow.
  CUgraphNode take_overlapped_predecessor(const grid_step &step) {
    if (step.start != grid_step::manner::overlapping || !driver::add_typed_edges.unchecked ||
        awaited_.size() != 1)
      return nullptr;
    vertex &before = vertices_[awaited_.front()];
    if (!std::exchange(before.may_be_overlapped, false)) return nullptr;
    awaited_.clear();
    return before.handle;
  }

  void add(const grid_step &step) override {
    const CUDA_KERNEL_NODE_PARAMS parameters{step.function,
                                             {step.grid[0], step.grid[1], step.grid[2]},
                                             {step.block[0], step.block[1], step.block[2]},
                                             step.shared_bytes,
                                             step.parameters,
                                             nullptr,
                                             nullptr,
                                             nullptr};
    const CUgraphNode overlapped = take_overlapped_predecessor(step);
    vertex &made = append(driver::add_kernel_node, &parameters);
    made.may_be_overlapped = step.start != grid_step::manner::cooperative;
    if (step.start == grid_step::manner::cooperative) {
      const CUlaunchAttributeValue yes{{1}};
      driver::set_kernel_node_attribute(made.handle, CU_LAUNCH_ATTRIBUTE_COOPERATIVE, &yes);
    }
    if (!overlapped) return;
    const CUgraphEdgeData edge{programmatic_port, 0, CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC, {}};
    graph_.overlaps.back() =
        driver::add_typed_edges.unchecked(graph_.handle.get(), &overlapped, &made.handle, &edge,
                                          1) == CUDA_SUCCESS;
    if (!graph_.overlaps.back())
      driver::add_typed_edges(graph_.handle.get(), &overlapped, &made.handle, nullptr, 1);
  }

  void add(const copy_step &step) override {
    const CUDA_MEMCPY3D parameters{side_of(step.from, step.rows), side_of(step.to, step.rows),
                                   step.row_bytes, step.rows, 1};
    append(driver::add_copy_node, &parameters, home.handle());
  }

  void add(const set_step &step) override {
    const CUDA_MEMSET_NODE_PARAMS parameters{
        step.to, step.words * step.word_bytes, step.value, step.word_bytes, step.words, 1};
    append(driver::add_set_node, &parameters, home.handle());
  }

  /// Each launch of the graph writes it anew, and none overlaps another. So an update may use the
  /// same memory while an earlier launch runs.
  CUdeviceptr argument_memory(std::size_t bytes) override {
    if (used_arguments_ == arguments_.size()) arguments_.emplace_back();
    return arguments_[used_arguments_++].at_least(home, bytes);
  }

  built_graph graph_;
  std::vector<argument_room> &arguments_;
  std::size_t used_arguments_ = 0;
  std::vector<vertex> vertices_;
  std::vector<std::size_t> awaited_;             ///< the vertices that the next step follows
  std::vector<std::optional<std::size_t>> ends_; ///< the last vertex of each pi_node, if any
};

} // namespace

built_graph build_graph(device_context &home, std::span<const pi_node> nodes,
                        std::vector<argument_room> &arguments) {
  graph_sink sink(home, arguments);
  for (const pi_node &node : nodes) sink.add(node);
  return std::move(sink).finish();
}

} // namespace spoke::cuda
