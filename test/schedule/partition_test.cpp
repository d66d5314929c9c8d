// How a recorded graph is cut into steps.
#include <runtime/graph/partition.hpp>

#include <gtest/gtest.h>

#include <bitset>
#include <random>

namespace {

using namespace sycl::detail;
using node_set = std::bitset<16>;

TEST(a_graph_with_no_lone_node, is_one_step) {
  EXPECT_EQ(partition({{}, {}, {0}, {1}, {2, 3}}, std::vector(5, false)).size(), 1U);
}

TEST(a_chain_with_shortcuts, keeps_only_its_links) {
  edge_lists after{{}, {0}, {0, 1}, {1, 2}, {0, 3, 2}};
  drop_implied_edges(after);
  EXPECT_EQ(after, (edge_lists{{}, {0}, {1}, {2}, {3}}));
}

TEST(a_cycle, has_no_order) { EXPECT_FALSE(sorted_by_edges({{1}, {2}, {0}})); }

TEST(steps, keep_every_edge_and_add_none_to_or_from_a_lone_node) {
  for (unsigned seed = 0; seed < 2000; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 dice(seed);
    const std::size_t count = 1 + dice() % 16;
    edge_lists after(count);
    std::vector<bool> is_lone;
    std::vector<node_set> wanted(count), got(count);
    for (std::uint32_t node = 0; node < count; ++node) {
      is_lone.push_back(dice() % 4 == 0);
      for (std::uint32_t other = 0; other < node; ++other)
        if (dice() % 5 == 0) {
          after[node].push_back(other);
          (wanted[node] |= wanted[other]).set(other);
        }
    }

    drop_implied_edges(after);
    std::vector<node_set> kept(count);
    for (std::size_t node = 0; node < count; ++node)
      for (const std::uint32_t other : after[node]) (kept[node] |= kept[other]).set(other);
    ASSERT_EQ(kept, wanted);

    std::vector<node_set> through; // by step: its nodes, and all before them
    std::size_t placed = 0;
    for (const graph_step &step : partition(after, is_lone)) {
      node_set before;
      for (const std::uint32_t earlier : step.after) before |= through.at(earlier);
      through.push_back(before);
      for (const std::uint32_t node : step.nodes) {
        ASSERT_TRUE(!is_lone[node] || step.nodes.size() == 1);
        got[node] = before;
        for (const std::uint32_t other : after[node]) ASSERT_TRUE(through.back()[other]);
        through.back().set(node);
        ++placed;
      }
    }
    ASSERT_EQ(placed, count);
    for (std::size_t node = 0; node < count; ++node)
      for (std::size_t other = 0; other < count; ++other)
        if (is_lone[node] || is_lone[other]) ASSERT_EQ(got[node][other], wanted[node][other]);
  }
}

} // namespace
