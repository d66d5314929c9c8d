#include "graph.hpp"

#include "common/entry.hpp"
#include "common/sizes.hpp"

#include <algorithm>

using namespace spoke;
using namespace spoke::host;

namespace {

std::vector<std::byte> copy_of(const void *data, std::size_t count) {
  const auto *first = static_cast<const std::byte *>(data);
  return {first, first + count};
}

void add_step(const pi_node &node, std::vector<command::step> &steps) {
  if (node.kind == PI_NODE_LAUNCH) {
    plugin::check_sizes(node.launch);
    const host_abi::kernel &kernel = kernel_of(node.kernel);
    steps.push_back({repeated_launch(plan_launch(kernel, node.launch)),
                     copy_of(node.launch.arguments, kernel.argument_bytes)});
  } else if (node.kind == PI_NODE_COPY) {
    plugin::check_sizes(node.copy);
    steps.push_back({node.copy, {}});
  } else if (node.kind == PI_NODE_FILL) {
    plugin::check_sizes(node.fill);
    steps.push_back({command::fill{{static_cast<std::byte *>(node.fill.to), node.fill.bytes}},
                     copy_of(node.fill.pattern, node.fill.pattern_bytes)});
  }
}

} // namespace

void pi_graph_t::load(std::span<const pi_node> nodes) {
  auto steps = std::make_shared<std::vector<command::step>>();
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    const pi_node &node = nodes[index];
    if (std::any_of(node.after, node.after + node.after_count,
                    [&](std::uint32_t earlier) { return earlier >= index; }))
      throw plugin::error(PI_ERROR_INVALID, "a graph's node can follow only earlier nodes");
    add_step(node, *steps);
  }
  const std::lock_guard lock(mutex_);
  replay_.steps = std::move(steps);
}

void pi_graph_t::launch_on(const std::shared_ptr<queue> &target) {
  const std::lock_guard lock(mutex_);
  if (const auto &[source, position] = last_launch_;
      source && source != target && !source->has_reached(position))
    target->enqueue(last_launch_);
  target->enqueue(replay_);
  last_launch_ = {target, target->enqueued()};
}
