// Graphs, for the plugins that have them.
#include "contract/kernel_fixture.hpp"

#include <numeric>

namespace {

using namespace contract_kernels;
using test::flat_copy;
using test::node_list;
using bytes = std::vector<unsigned char>;
constexpr pi_memory_kind on_device = PI_MEMORY_DEVICE;

template <typename Function> Function *cuda_function(const char *symbol) {
  static void *const driver = dlopen("libcuda.so.1", RTLD_NOW);
  return reinterpret_cast<Function *>(dlsym(driver, symbol));
}

struct a_graph : test::kernel_fixture {
  void SetUp() override {
    kernel_fixture::SetUp();
    if (!(info->features & PI_FEATURE_GRAPHS)) GTEST_SKIP() << "the device has no graphs";
    fill(0);
    OK(pi.queue_finish(queue));
    words = reinterpret_cast<unsigned *>(memory);
  }
  void run(pi_graph graph) { OK(pi.queue_launch_graph(queue, graph)); }
  void set(unsigned *word, unsigned value) {
    OK(pi.queue_fill(queue, word, on_device, &value, sizeof value, sizeof value));
  }

  unsigned *words = nullptr;
};
using a_graph_of_kernels = a_graph;

TEST_F(a_graph, follows_its_edges_also_through_nodes_that_do_nothing) {
  node_list nodes;
  const auto left = nodes.fill(memory, on_device, {1}, 10);
  const auto right = nodes.fill(memory + 10, on_device, {2}, 10);
  const auto no_bytes = nodes.fill(memory, on_device, {9}, 0, {left});
  const auto joined = nodes.empty({left, right, no_bytes, nodes.empty({})});
  const auto copied =
      nodes.copy(flat_copy(memory + 20, on_device, memory, on_device, 20), {joined});
  nodes.fill(memory, on_device, {3}, 20, {nodes.empty({copied})});
  run(graph_of(nodes));
  bytes expected(size);
  std::fill_n(&expected[0], 20, 3);
  std::fill_n(&expected[20], 10, 1);
  std::fill_n(&expected[30], 10, 2);
  EXPECT_EQ(read(queue), expected);
}

TEST_F(a_graph, may_have_no_nodes) {
  run(graph_of({}));
  EXPECT_EQ(read(queue), bytes(size));
}

TEST_F(a_graph, fills_any_kind_of_memory_with_any_pattern_at_any_address) {
  for (const pi_memory_kind kind : usm_kinds()) {
    unsigned char *filled = allocate(kind, size);
    for (const std::size_t period : {1, 2, 3, 4, 8, 12, 200, 5000})
      for (const std::size_t start : {0, 1}) {
        const std::size_t length = (size - 1) / period * period;
        bytes pattern(period), expected(size);
        for (std::size_t i = 0; i < period; ++i) pattern[i] = i % 251 + 1;
        for (std::size_t i = 0; i < length; ++i) expected[start + i] = pattern[i % period];
        node_list nodes;
        const auto last = nodes.fill(filled + start, kind, pattern, length,
                                     {nodes.fill(filled, kind, {0}, size)});
        nodes.copy(flat_copy(memory, on_device, filled, kind, size), {last});
        const pi_graph graph = graph_of(nodes);
        nodes = {};
        run(graph);
        ASSERT_EQ(read(queue), expected) << period << " at " << start << " of kind " << kind;
      }
  }
}

TEST_F(a_graph, copies_with_pitches_what_is_there_when_it_runs) {
  unsigned char *source = allocate(PI_MEMORY_HOST, 30), *between = allocate(PI_MEMORY_HOST, 30);
  node_list nodes;
  const auto first = nodes.copy(flat_copy(between, PI_MEMORY_HOST, source, PI_MEMORY_HOST, 30));
  nodes.copy({memory, between, on_device, PI_MEMORY_HOST, 5, 3, 2, 20, 100, 5, 15}, {first});
  const pi_graph graph = graph_of(nodes);
  std::iota(source, source + 30, 1);
  bytes expected(size);
  for (std::size_t i = 0; i < 30; ++i) expected[i / 15 * 100 + i / 5 % 3 * 20 + i % 5] = source[i];
  run(graph);
  EXPECT_EQ(read(queue), expected);
}

TEST_F(a_graph, takes_updates_of_addresses_sizes_and_kinds_of_node) {
  const auto nodes_for = [&](const bytes &pattern, std::size_t length, std::size_t to) {
    node_list nodes;
    nodes.copy(flat_copy(memory + to, on_device, memory, on_device, length),
               {nodes.fill(memory, on_device, pattern, length)});
    return nodes;
  };
  const std::vector<bytes> patterns{{1}, {2}, {3, 4, 5}, {1, 2, 3, 4, 5, 6, 7, 8}, {7}};
  const pi_graph graph = graph_of(nodes_for({9}, 24, 1000));
  bytes expected(size);
  for (std::size_t round = 1; const bytes &pattern : patterns) {
    update(graph, nodes_for(pattern, 24 * round, 1000 * round));
    run(graph);
    for (std::size_t i = 0; i < 24 * round; ++i)
      expected[i] = expected[1000 * round + i] = pattern[i % pattern.size()];
    ++round;
  }
  EXPECT_EQ(read(queue), expected);
}

TEST_F(a_graph, refuses_pageable_memory_and_an_edge_from_a_later_node) {
  bytes pageable(4);
  node_list copying, circular;
  copying.copy(flat_copy(memory, on_device, pageable.data(), PI_MEMORY_PAGEABLE, 4));
  circular.empty({0});
  pi_graph made = nullptr;
  if (!(info->features & PI_FEATURE_HOST_MEMORY))
    EXPECT_EQ(test::status_of(pi.graph_create(context, device, copying.data(), 1, &made)),
              PI_ERROR_UNSUPPORTED);
  EXPECT_EQ(test::status_of(pi.graph_create(context, device, circular.data(), 1, &made)),
            PI_ERROR_INVALID);
}

TEST_F(a_graph, comes_from_a_native_one_that_may_then_be_released) {
  if (!pi.native_graph_create) GTEST_SKIP() << "the backend has no graphs of its own";
  pi_native native = 0;
  pi_graph graph = nullptr;
  OK(pi.native_graph_create(context, device, &native));
  if (pi.backend == PI_BACKEND_CUDA) {
    const struct {
      void *to;
      std::size_t pitch;
      unsigned value, word_bytes;
      std::size_t words, rows;
    } parameters{memory, size, 7, 1, size, 1};
    const auto add_memset =
        cuda_function<int(void **, pi_native, void *, std::size_t, const void *, pi_native)>(
            "cuGraphAddMemsetNode");
    pi_native native_context = 0;
    OK(pi.native_get(PI_OBJECT_CONTEXT, context, device, &native_context));
    std::function<void()> add = [&] {
      void *node = nullptr;
      EXPECT_EQ(add_memset(&node, native, nullptr, 0, &parameters, native_context), 0);
    };
    OK(pi.context_call(
        context, device, [](void *call) { (*static_cast<decltype(&add)>(call))(); }, &add));
  }
  OK(pi.graph_from_native(context, device, native, &graph));
  OK(pi.native_graph_release(native));
  run(graph);
  EXPECT_EQ(read(queue), bytes(size, pi.backend == PI_BACKEND_CUDA ? 7 : 0));
  OK(pi.graph_release(graph));
}

TEST_F(a_graph_of_kernels, gives_the_serial_result_through_chains_forks_and_joins) {
  // Node n writes word n + 1 from the words of two earlier nodes, or from word 0.
  constexpr unsigned count = 300;
  const pi_kernel combining = kernel("combine");
  node_list nodes;
  std::vector<std::pair<unsigned, unsigned>> inputs;
  for (unsigned n = 0; n < count; ++n) {
    const unsigned left = n % 11 == 0 ? n / 2 : n, right = n % 7 == 0 ? n / 3 : left;
    node_list::edges after;
    if (left) after.push_back(left - 1);
    if (right && right != left) after.push_back(right - 1);
    nodes.launch(combining, combine{words + n + 1, words + left, words + right, n + 2}, after);
    inputs.emplace_back(left, right);
  }
  const pi_graph graph = graph_of(nodes);
  for (unsigned seed = 1; seed <= 50; ++seed) {
    std::vector<unsigned> expected(size / sizeof(unsigned));
    expected[0] = seed;
    for (unsigned n = 0; n < count; ++n)
      expected[n + 1] = expected[inputs[n].first] * (n + 2) + expected[inputs[n].second];
    set(words, seed);
    run(graph);
    ASSERT_EQ(read<unsigned>(queue), expected);
  }
}

TEST_F(a_graph_of_kernels, runs_independent_chains_at_once) {
  if (pi.backend == PI_BACKEND_HOST) GTEST_SKIP() << "the host runs one node at a time";
  // A driver has only so many queues, so it is enough that two of the chains meet.
  constexpr unsigned chains = 8;
  const pi_kernel meeting = kernel("meet");
  node_list nodes;
  for (unsigned chain = 0; chain < chains; ++chain)
    nodes.launch(meeting, meet{words + 1, words + 2 + chains + chain, 2, patience()},
                 {nodes.launch(meeting, meet{words, words + 2 + chain, 2, patience()})});
  run(graph_of(nodes));
  const std::vector<unsigned> values = read<unsigned>(queue);
  EXPECT_EQ(values[1], chains);
  EXPECT_EQ(std::count(&values[2], &values[2 + 2 * chains], 1U), 2 * chains);
}

TEST_F(a_graph_of_kernels, holds_large_arguments_and_updates_them) {
  const pi_kernel spelling = kernel("spell_out");
  unsigned *first = allocate<unsigned>(on_device, spell_out::count);
  const auto nodes_for = [&](unsigned *to, unsigned start) {
    spell_out arguments{to, {}};
    std::iota(std::begin(arguments.values), std::end(arguments.values), start);
    node_list nodes;
    nodes.launch(spelling, arguments, {}, {{spell_out::count, 1, 1}, {}, {}});
    return nodes;
  };
  const auto expect_from = [&](unsigned start) {
    std::vector<unsigned> expected(size / sizeof(unsigned));
    std::iota(&expected[0], &expected[spell_out::count], start);
    EXPECT_EQ(read<unsigned>(queue), expected);
  };
  const pi_graph graph = graph_of(nodes_for(first, 100));
  run(graph);
  update(graph, nodes_for(words, 7000));
  run(graph);
  expect_from(7000);
  const pi_copy back = flat_copy(memory, on_device, first, on_device, sizeof(spell_out::values));
  OK(pi.queue_copy(queue, &back));
  expect_from(100);
}

TEST_F(a_graph_of_kernels, is_updated_without_waiting_and_for_later_launches_alone) {
  const pi_kernel combining = kernel("combine");
  const auto nodes_for = [&](unsigned factor, bool is_fill) {
    node_list nodes;
    const auto first = nodes.launch(combining, combine{words, words, words + 1, factor});
    if (is_fill)
      nodes.fill(words + 2, on_device, {1}, sizeof(unsigned), {first});
    else
      nodes.launch(combining, combine{words + 2, words, words, 0}, {first});
    return nodes;
  };
  const pi_queue other = another_queue();
  const pi_graph graph = graph_of(nodes_for(2, false));
  set(words + 1, 1);
  run(graph);
  EXPECT_TRUE(returns_while_busy(queue, [&] {
    run(graph);
    update(graph, nodes_for(10, false));
    run(graph);
    // No driver can do this in place, and the launch must still follow those on the first queue.
    update(graph, nodes_for(100, true));
    OK(pi.queue_launch_graph(other, graph));
  }));
  EXPECT_EQ(read<unsigned>(other)[0], ((1U * 2 + 1) * 10 + 1) * 100 + 1);
}

TEST_F(a_graph_of_kernels, lets_another_thread_synchronize_a_cuda_context_meanwhile) {
  if (pi.backend != PI_BACKEND_CUDA) GTEST_SKIP() << "only CUDA has such a call";
  node_list nodes;
  const pi_kernel combining = kernel("combine");
  const combine count{words, words, words + 1, 1};
  for (std::uint32_t last = nodes.launch(combining, count); last < 199;)
    last = nodes.launch(combining, count, {last});
  set(words + 1, 1);
  {
    const std::jthread other([&](const std::stop_token &stop) {
      const auto synchronize = [](void *) {
        EXPECT_EQ(cuda_function<int()>("cuCtxSynchronize")(), 0);
      };
      while (!stop.stop_requested()) OK(pi.context_call(context, device, synchronize, nullptr));
    });
    for (int round = 0; round < 10; ++round) run(graph_of(nodes));
  }
  EXPECT_EQ(read<unsigned>(queue)[0], 2000U);
}

TEST_F(a_graph_of_kernels, holds_a_launch_whose_groups_run_at_once) {
  const pi_kernel combining = kernel("combine");
  const combine step{words, words, words + 1, 3};
  node_list nodes;
  const auto concurrent = nodes.launch(combining, step, {nodes.launch(combining, step)},
                                       {{1, 1, 1}, {}, {}}, PI_LAUNCH_CONCURRENT);
  nodes.launch(combining, step, {concurrent});
  set(words + 1, 1);
  run(graph_of(nodes));
  EXPECT_EQ(read<unsigned>(queue)[0], 13U);
}

} // namespace
