// How a graph's runs are scheduled. test/e2e has the extension's interface.
#include "mock_kernel.hpp"

#include <latch>

namespace {

using namespace test;
namespace graphs = sycl::ext::oneapi::experimental;
using after = graphs::property::node::depends_on;

const sycl::property::queue::in_order in_order;

auto mixing(unsigned *target, unsigned input, extras more = {}) {
  return [=](sycl::handler &h) { add_usm_kernel(h, target, input, more); };
}

TEST(independent_nodes, overlap_even_on_an_in_order_queue) {
  for (const sycl::device &device : mock_devices()) {
    sycl::queue queue(device, in_order);
    std::latch both(2);
    mock::kernel_gate gate = false;
    std::atomic<int> runs = 0;
    graphs::command_graph graph(queue);
    graph.add(mixing(nullptr, 1, {.gate = &gate, .runs = &runs}));
    graph.add([&](sycl::handler &h) { h.host_task([&] { both.arrive_and_wait(); }); });
    const graphs::node second =
        graph.add([&](sycl::handler &h) { h.host_task([&] { both.arrive_and_wait(); }); });
    graph.add([&](sycl::handler &h) { h.host_task([&] { gate = true; }); }, after(second));
    queue.ext_oneapi_graph(graph.finalize());
    queue.submit([&](sycl::handler &h) { h.host_task([&] { EXPECT_EQ(runs, 1); }); }).wait();
  }
}

TEST(a_native_graph, keeps_the_edges_and_outlives_its_owner_while_it_runs) {
  sycl::queue queue(mock_devices()[0], in_order);
  device_array<unsigned> values(queue, 8);
  gate held;
  held.close(queue);
  unsigned expected = 0;
  {
    graphs::command_graph graph(queue);
    for (std::size_t chain = 0; chain < values.size; ++chain) {
      graphs::node last = graph.add();
      for (unsigned link = 0; link < 5; ++link)
        last = graph.add(mixing(values.data + chain, link), after(last));
    }
    const auto executable = graph.finalize();
    for (unsigned link = 0; link < 15; ++link) expected = mix(expected, link % 5);
    for (int run = 0; run < 3; ++run) queue.ext_oneapi_graph(executable);
  }
  held.open();
  EXPECT_EQ(values.read(), std::vector(8, expected));
}

TEST(an_update, leaves_the_runs_that_are_still_parked_as_they_were) {
  for (const sycl::device &device : mock_devices()) {
    sycl::queue queue(device, in_order);
    device_array<unsigned> value(queue, 1);
    const auto record = [&](unsigned input) {
      graphs::command_graph graph(queue);
      graph.add(mixing(value.data, input));
      return graph;
    };
    auto executable = record(0).finalize(graphs::property::graph::updatable());
    gate held;
    held.close(queue);
    unsigned expected = 0;
    for (unsigned input = 0; input < 5; expected = mix(expected, input++)) {
      queue.ext_oneapi_graph(executable);
      executable.update(record(input + 1));
    }
    held.open();
    EXPECT_EQ(value.read()[0], expected);
  }
}

TEST(a_node_that_fails, stops_the_kernels_that_read_it_or_have_an_edge_from_it) {
  for (const sycl::device &device : mock_devices()) {
    error_log log;
    sycl::queue queue(device, log.handler(), in_order);
    std::atomic<int> runs = 0;
    const extras failing{.fails = true}, counted{.runs = &runs};
    const box row{{1, 16}};
    grid first(row.extent), second(row.extent), third(row.extent);
    const auto expect_stop = [&](const auto &build) {
      graphs::command_graph graph(queue, graphs::property::graph::assume_buffer_outlives_graph());
      build(graph);
      queue.ext_oneapi_graph(graph.finalize());
      queue.wait_and_throw();
      EXPECT_EQ(runs.exchange(0), 0);
      EXPECT_EQ(std::ranges::count(std::exchange(log.codes, {}), sycl::errc::kernel), 1);
    };
    expect_stop([&](auto &graph) {
      graph.add(mixing(nullptr, 2, counted), after(graph.add(mixing(nullptr, 1, failing))));
    });
    expect_stop([&](auto &graph) {
      graphs::node reader = graph.add(mixing(nullptr, 2, counted));
      graphs::node writer = graph.add(mixing(nullptr, 1, failing));
      graph.make_edge(writer, reader);
    });
    expect_stop([&](auto &graph) {
      graphs::command_graph inner(queue);
      inner.add(mixing(nullptr, 1, failing));
      const auto part = inner.finalize();
      graph.add(mixing(nullptr, 2, counted),
                after(graph.add([&](sycl::handler &h) { h.ext_oneapi_graph(part); })));
    });
    expect_stop([&](auto &graph) {
      graph.begin_recording(queue);
      queue.submit(
          [&](sycl::handler &h) { add_mixing_kernel(h, first, row, second, row, true, failing); });
      queue.submit(mixing(nullptr, 1));
      queue.submit(
          [&](sycl::handler &h) { add_mixing_kernel(h, second, row, third, row, true, counted); });
      graph.end_recording();
    });
  }
}

TEST(a_run_that_fails, stops_its_later_steps_and_leaves_the_next_run_alone) {
  for (const sycl::device &device : mock_devices()) {
    error_log log;
    sycl::queue queue(device, log.handler());
    std::atomic<int> kernel_runs = 0, task_runs = 0;
    graphs::command_graph graph(queue);
    graph.add([&](sycl::handler &h) { h.host_task([&] { ++task_runs; }); },
              after(graph.add(mixing(nullptr, 1, {.runs = &kernel_runs, .fails = true}))));
    const auto executable = graph.finalize();
    for (int run = 0; run < 3; ++run) queue.ext_oneapi_graph(executable);
    queue.wait_and_throw();
    EXPECT_EQ(kernel_runs, 3);
    EXPECT_EQ(task_runs, 0);
    EXPECT_EQ(std::ranges::count(log.codes, sycl::errc::kernel), 3);
  }
}

} // namespace
