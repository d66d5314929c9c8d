#include <runtime/graph/partition.hpp>

#include <algorithm>
#include <map>
#include <queue>
#include <set>

namespace sycl::detail {
namespace {

void make_distinct(index_list &indices) {
  std::ranges::sort(indices);
  indices.erase(std::ranges::unique(indices).begin(), indices.end());
}

edge_lists reversed(const edge_lists &edges) {
  edge_lists back(edges.size());
  for (std::uint32_t node = 0; node < edges.size(); ++node)
    for (const std::uint32_t other : edges[node]) back[other].push_back(node);
  return back;
}

/// Labels each node by the lone nodes that its edges lead to, or 0 for none. Equal labels mean
/// equal sets. No label is below one that an edge leads to, so steps of one label form no cycle.
index_list label_by_lone_nodes(const edge_lists &edges, const std::vector<bool> &is_lone,
                               bool edges_lead_forward) {
  index_list labels(edges.size());
  std::map<index_list, std::uint32_t> unions;
  std::uint32_t last_label = 0;
  for (std::size_t step = 0; step < edges.size(); ++step) {
    const std::size_t node = edges_lead_forward ? edges.size() - 1 - step : step;
    index_list met;
    for (const std::uint32_t other : edges[node])
      if (labels[other] != 0) met.push_back(labels[other]);
    make_distinct(met);
    if (is_lone[node])
      labels[node] = ++last_label;
    else if (met.size() > 1)
      labels[node] = unions.try_emplace(std::move(met), ++last_label).first->second;
    else if (!met.empty())
      labels[node] = met.front();
  }
  return labels;
}

} // namespace

std::optional<index_list> sorted_by_edges(const edge_lists &after) {
  const edge_lists before = reversed(after);
  index_list awaited(after.size()), order;
  std::priority_queue<std::uint32_t, index_list, std::greater<>> ready;
  for (std::uint32_t node = 0; node < after.size(); ++node) {
    awaited[node] = after[node].size();
    if (awaited[node] == 0) ready.push(node);
  }
  while (!ready.empty()) {
    order.push_back(ready.top());
    ready.pop();
    for (const std::uint32_t later : before[order.back()])
      if (--awaited[later] == 0) ready.push(later);
  }
  return order.size() == after.size() ? std::optional(order) : std::nullopt;
}

void drop_implied_edges(edge_lists &after) {
  // Nodes are put in chains, and only the last of a chain that a node follows counts.
  index_list chain_of(after.size()), ends;
  for (std::uint32_t node = 0; node < after.size(); ++node) {
    index_list &edges = after[node];
    std::ranges::sort(edges, std::greater());
    std::set<std::uint32_t> chains;
    std::erase_if(edges,
                  [&](std::uint32_t other) { return !chains.insert(chain_of[other]).second; });
    const auto extended = std::ranges::find_if(
        edges, [&](std::uint32_t other) { return ends[chain_of[other]] == other; });
    chain_of[node] = extended == edges.end() ? ends.size() : chain_of[*extended];
    ends.resize(std::max<std::size_t>(ends.size(), chain_of[node] + 1));
    ends[chain_of[node]] = node;
  }
}

std::vector<graph_step> partition(const edge_lists &after, const std::vector<bool> &is_lone) {
  const index_list earlier = label_by_lone_nodes(after, is_lone, false);
  const index_list later = label_by_lone_nodes(reversed(after), is_lone, true);
  std::map<std::tuple<bool, std::uint32_t, std::uint32_t>, std::uint32_t> groups;
  index_list group_of(after.size());
  for (std::uint32_t node = 0; node < after.size(); ++node)
    group_of[node] = groups.try_emplace({is_lone[node], earlier[node], later[node]}, groups.size())
                         .first->second;

  edge_lists group_after(groups.size());
  for (std::uint32_t node = 0; node < after.size(); ++node)
    for (const std::uint32_t other : after[node])
      if (group_of[other] != group_of[node]) group_after[group_of[node]].push_back(group_of[other]);
  for (index_list &each : group_after) make_distinct(each);

  const index_list order = sorted_by_edges(group_after).value();
  index_list step_of(order.size());
  std::vector<graph_step> steps(order.size());
  for (std::uint32_t step = 0; step < order.size(); ++step) {
    step_of[order[step]] = step;
    for (const std::uint32_t group : group_after[order[step]])
      steps[step].after.push_back(step_of[group]);
  }
  for (std::uint32_t node = 0; node < after.size(); ++node)
    steps[step_of[group_of[node]]].nodes.push_back(node);
  return steps;
}

} // namespace sycl::detail
