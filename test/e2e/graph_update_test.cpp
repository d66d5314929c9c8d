// Updates of a finalized graph.
#include "support/checks.hpp"

namespace {

using namespace test;
namespace graphs = sycl::ext::oneapi::experimental;

const graphs::property::graph::updatable updatable;

struct an_update : testing::Test {
  sycl::queue queue{sycl::property::queue::in_order()};
  graphs::command_graph<> graph{queue, graphs::property::graph::assume_buffer_outlives_graph()};
  device_array<int> first{queue, 8}, second{queue, 8};
};

TEST_F(an_update, gives_later_runs_the_new_values_of_dynamic_parameters) {
  EXPECT_TRUE(queue.get_device().has(sycl::aspect::ext_oneapi_graph));
  graphs::dynamic_parameter target(graph, first.data);
  graphs::dynamic_parameter<short> digit(1);
  const auto append = [&](sycl::handler &h) {
    h.set_arg(0, target);
    h.set_arg(2, digit);
    h.single_task([to = first.data, base = char{10}, last = short{1}] { *to = *to * base + last; });
  };
  graphs::node one = graph.add(append);
  graphs::node other = graph.add(append, graphs::property::node::depends_on(one));
  auto executable = graph.finalize(updatable);
  const auto unchanged = graph.finalize();
  queue.ext_oneapi_graph(executable);
  digit.update(2);
  queue.ext_oneapi_graph(executable);
  executable.update(other);
  queue.ext_oneapi_graph(executable);
  target.update(second.data);
  executable.update({one, other});
  queue.ext_oneapi_graph(executable);
  queue.ext_oneapi_graph(unchanged);
  queue.ext_oneapi_graph(graph.finalize());
  EXPECT_EQ(first.read()[0], 11111211);
  EXPECT_EQ(second.read()[0], 2222);
}

TEST_F(an_update, moves_a_kernel_to_another_buffer_and_its_range) {
  sycl::buffer<int> small(2), large(4);
  for (sycl::buffer<int> *each : {&small, &large}) std::ranges::fill(sycl::host_accessor(*each), 0);
  const sycl::accessor cells(small);
  graphs::dynamic_parameter buffer(graph, cells);
  graphs::dynamic_parameter added(graph, 1);
  graphs::node node = graph.add([&](sycl::handler &h) {
    h.require(buffer);
    h.set_arg(0, buffer);
    h.set_arg(4, added);
    h.single_task([cells, amount = 0] {
      for (int &each : cells) each += amount;
    });
  });
  auto executable = graph.finalize(updatable);
  queue.ext_oneapi_graph(executable);
  buffer.update(sycl::accessor(large, sycl::range(3), sycl::id(1)));
  added.update(5);
  executable.update(node);
  const sycl::host_accessor unused(small); // would hold the run back, if that still required it
  queue.ext_oneapi_graph(executable).wait_and_throw();
  EXPECT_TRUE(std::ranges::equal(unused, std::vector{1, 1}));
  EXPECT_TRUE(std::ranges::equal(sycl::host_accessor(large), std::vector{0, 5, 5, 5}));
}

TEST_F(an_update, changes_the_range_of_a_kernel) {
  graphs::node plain = graph.add([&](sycl::handler &h) {
    h.parallel_for(sycl::range(0), [to = first.data](sycl::id<1> i) { ++to[i]; });
  });
  graphs::node grouped = graph.add([&](sycl::handler &h) {
    h.parallel_for(sycl::nd_range<1>(2, 2), [to = second.data](sycl::nd_item<1> item) {
      to[item.get_global_id(0)] += item.get_local_range(0);
    });
  });
  auto executable = graph.finalize(updatable);
  const auto run = [&] {
    executable.update({plain, grouped});
    queue.ext_oneapi_graph(executable);
  };
  run();
  plain.update_range(sycl::range(3));
  grouped.update_nd_range(sycl::nd_range<1>(8, 4));
  run();
  plain.update_nd_range(sycl::nd_range<1>(6, 2));
  grouped.update_range(sycl::range(6));
  run();
  EXPECT_EQ(first.read(), (std::vector{2, 2, 2, 1, 1, 1, 0, 0}));
  EXPECT_EQ(second.read(), (std::vector{8, 8, 6, 6, 6, 6, 4, 4}));
  EXPECT_EQ(error_of([&] { plain.update_range(sycl::range(2, 2)); }), sycl::errc::invalid);
  EXPECT_EQ(error_of([&] { grouped.update_nd_range(sycl::nd_range<1>(7, 4)); }),
            sycl::errc::nd_range);
  EXPECT_EQ(error_of([&] { graph.add().update_range(sycl::range(2)); }), sycl::errc::invalid);
}

TEST_F(an_update, switches_a_dynamic_command_group) {
  int seen = 0;
  graphs::dynamic_command_group kernels(
      graph, {[&](sycl::handler &h) { h.single_task([to = first.data] { *to += 1; }); },
              [&](sycl::handler &h) {
                h.parallel_for(sycl::range(2, 2),
                               [to = first.data](sycl::item<2> i) { to[i.get_linear_id()] += 10; });
              }});
  graphs::dynamic_command_group tasks(
      graph, {[&](sycl::handler &h) { h.host_task([&] { seen += 1; }); },
              [&](sycl::handler &h) { h.host_task([&] { seen += 10; }); }});
  const std::vector nodes{graph.add(kernels), graph.add(tasks)};
  auto executable = graph.finalize(updatable);
  for (const std::size_t index : {0, 1, 0}) {
    kernels.set_active_index(index);
    tasks.set_active_index(index);
    executable.update(nodes);
    queue.ext_oneapi_graph(executable);
  }
  EXPECT_EQ(first.read(), (std::vector{12, 10, 10, 10, 0, 0, 0, 0}));
  EXPECT_EQ(seen, 12);
  EXPECT_EQ(error_of([&] { kernels.set_active_index(2); }), sycl::errc::invalid);
}

TEST_F(an_update, takes_a_whole_graph_of_the_same_shape) {
  const auto record = [&](int *to, int count) {
    graphs::command_graph made(queue);
    made.begin_recording(queue);
    queue.parallel_for(sycl::range(count), sycl::reduction(to, sycl::plus<>()),
                       [](sycl::id<1>, auto &sum) { ++sum; });
    queue.single_task([=] { to[1] = to[0] + 1; });
    made.end_recording();
    return made;
  };
  auto executable = record(first.data, 10).finalize(updatable);
  queue.ext_oneapi_graph(executable);
  executable.update(record(second.data, 100000));
  for (int run = 0; run < 2; ++run) queue.ext_oneapi_graph(executable);
  EXPECT_EQ(first.read()[1], 11);
  EXPECT_EQ(second.read()[1], 200001);
  EXPECT_EQ(error_of([&] { executable.update(graph); }), sycl::errc::invalid);
  EXPECT_EQ(error_of([&] { record(first.data, 1).get_nodes()[0].update_range(sycl::range(2)); }),
            sycl::errc::feature_not_supported);
}

TEST_F(an_update, is_refused_where_the_extension_forbids_it) {
  const auto is_refused = [](auto action) { return error_of(action) == sycl::errc::invalid; };
  graphs::dynamic_parameter number(graph, 1);
  const auto kernel = [&](sycl::handler &h) {
    h.set_arg(0, number);
    h.single_task([value = 0, to = first.data] { *to = value; });
  };
  const auto fill = [&](sycl::handler &h) { h.fill(first.data, 1, 1); };
  graphs::node node = graph.add(kernel), filling = graph.add(fill);
  auto fixed = graph.finalize(), open = graph.finalize(updatable);
  graphs::node later = graph.add(kernel);
  EXPECT_TRUE(is_refused([&] { fixed.update(node); }));
  EXPECT_TRUE(is_refused([&] { open.update(later); }));
  EXPECT_TRUE(is_refused([&] { open.update(filling); }));
  EXPECT_TRUE(is_refused([&] { queue.submit(kernel); }));
  EXPECT_TRUE(
      is_refused([&] { graph.add([&](sycl::handler &h) { h.set_arg(0, number), fill(h); }); }));
  EXPECT_TRUE(is_refused([&] { return graphs::dynamic_command_group(graph, {fill}); }));
  EXPECT_TRUE(is_refused([&] { return graphs::dynamic_command_group(graph, {}); }));
  EXPECT_TRUE(is_refused(
      [&] { graphs::command_graph(queue).add(graphs::dynamic_command_group(graph, {kernel})); }));
  EXPECT_EQ(
      error_of([&] { graph.add([&](sycl::handler &h) { h.set_arg(1, number), kernel(h); }); }),
      sycl::errc::kernel_argument);
}

} // namespace
