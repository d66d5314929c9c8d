// Cuts a graph into the steps that run as commands of their own. It knows nodes by their indices.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace sycl::detail {

using index_list = std::vector<std::uint32_t>;
/// For each node, those that it follows.
using edge_lists = std::vector<index_list>;

/// The nodes in an order that keeps every edge, and otherwise their own. Nothing if there is a
/// cycle.
std::optional<index_list> sorted_by_edges(const edge_lists &after);

/// Drops most edges that a longer path implies, as a buffer's are within an in-order queue. A
/// driver overlaps a kernel only with a sole predecessor. Every edge leads to an earlier node.
void drop_implied_edges(edge_lists &after);

struct graph_step {
  index_list nodes; ///< in their order
  index_list after; ///< distinct earlier steps
};

/// Every edge of `after` leads to an earlier node. A node that `is_lone` is a step by itself.
/// Others share a step only if the same lone nodes come before and after them, so that no node
/// waits for a lone one, nor a lone one for any node, unless the graph says so.
std::vector<graph_step> partition(const edge_lists &after, const std::vector<bool> &is_lone);

} // namespace sycl::detail
