// The nodes and edges that the plugin gives the driver.
#include "fixture.hpp"

#include <array>

namespace {

using fake_cuda::seen;
using test::node_list;
using a_cuda_graph = fake_cuda::fixture;

/// A word for each node: its kind, and those that it follows. `~` marks one that overlaps them.
std::string last_graph() {
  std::string text;
  for (const fake_cuda::node &each : seen().last_graph) {
    text += (text.empty() ? "" : " ") + (each.is_cooperative ? "cooperative" : each.kind);
    for (const std::size_t before : each.after)
      text += (each.overlaps ? "~" : "<") + std::to_string(before);
  }
  return text;
}

node_list two_chains(pi_kernel kernel) {
  node_list nodes;
  for (int chain = 0; chain < 2; ++chain) nodes.launch(kernel, 0, {nodes.launch(kernel, 0)});
  return nodes;
}

TEST_F(a_cuda_graph, keeps_chains_apart_and_overlaps_their_links_where_the_driver_can) {
  const bool has_typed_edges = std::string_view(info->driver_version) >= "CUDA 12.3";
  graph_of(two_chains(kernel("waits")));
  EXPECT_EQ(last_graph(), has_typed_edges ? "kernel kernel~0 kernel kernel~2"
                                          : "kernel kernel<0 kernel kernel<2");
  seen().refuses_typed_edges = true;
  graph_of(two_chains(kernel("waits")));
  seen().refuses_typed_edges = false;
  EXPECT_EQ(last_graph(), "kernel kernel<0 kernel kernel<2");
}

TEST_F(a_cuda_graph, overlaps_only_a_kernel_that_waits_and_follows_one_ordinary_kernel) {
  const pi_kernel waiting = kernel("waits");
  node_list nodes;
  const auto filled = nodes.fill(memory, PI_MEMORY_DEVICE, {0}, size);
  const auto first = nodes.launch(waiting, 0, {filled});
  const auto hasty = nodes.launch(kernel(""), 0, {first});
  const auto joined = nodes.launch(waiting, 0, {first, hasty});
  const auto together =
      nodes.launch(waiting, 0, {joined}, {{1, 1, 1}, {}, {}}, PI_LAUNCH_CONCURRENT);
  nodes.launch(waiting, 0, {together});
  graph_of(nodes);
  EXPECT_EQ(last_graph(), "set kernel<0 kernel<1 kernel<1<2 cooperative<3 kernel<4");
}

TEST_F(a_cuda_graph, has_a_chain_of_nodes_for_a_folded_grid_and_for_large_arguments) {
  node_list nodes;
  const auto folded = nodes.launch(kernel(""), 0, {}, {{1, 100000, 1}, {1, 1, 1}, {}});
  nodes.launch(kernel("waits", 5000), std::array<char, 5000>{}, {folded});
  graph_of(nodes);
  EXPECT_EQ(last_graph(), "kernel kernel<0 kernel<1 kernel<2 kernel<3");
}

TEST_F(a_cuda_graph, is_updated_in_place_unless_its_shape_changes) {
  const pi_kernel plain = kernel("");
  const pi_graph graph = graph_of(two_chains(plain));
  const int before = seen().graphs_instantiated;
  update(graph, two_chains(kernel("")));
  EXPECT_EQ(seen().graphs_instantiated, before);

  node_list folded;
  folded.launch(plain, 0, {folded.launch(plain, 0)});
  folded.launch(plain, 0, {folded.launch(plain, 0)}, {{1, 100000, 1}, {1, 1, 1}, {}});
  update(graph, folded);
  EXPECT_EQ(seen().graphs_instantiated, before + 1);
}

TEST_F(a_cuda_graph, that_was_instantiated_again_follows_its_last_launch_on_another_queue) {
  node_list set, copy;
  set.fill(memory, PI_MEMORY_DEVICE, {0}, size);
  copy.copy(test::flat_copy(memory, PI_MEMORY_DEVICE, memory + 8, PI_MEMORY_DEVICE, 8));
  const pi_graph graph = graph_of(set);
  const auto waits_of_launch = [&](pi_queue on) {
    const int before = seen().stream_waits;
    OK(pi.queue_launch_graph(on, graph));
    return seen().stream_waits - before;
  };
  pi_queue brief = nullptr;
  OK(pi.queue_create(context, device, 0, &brief));
  EXPECT_EQ(waits_of_launch(queue), 0);
  EXPECT_EQ(waits_of_launch(brief), 0);
  OK(pi.queue_release(brief));
  update(graph, copy);
  EXPECT_EQ(waits_of_launch(queue), 1);
  update(graph, set);
  EXPECT_EQ(waits_of_launch(queue), 0);
}

} // namespace
