// sycl_ext_oneapi_graph.
#include "support/checks.hpp"

namespace {

using namespace test;
namespace graphs = sycl::ext::oneapi::experimental;

TEST(a_recording, runs_nothing_until_it_is_replayed_and_then_runs_each_time) {
  sycl::queue queue{sycl::property::queue::in_order()};
  device_array<int> values(queue, 1000), total(queue, 1), copied(queue, 1);
  graphs::command_graph graph(queue);
  graph.begin_recording(queue);
  EXPECT_EQ(queue.ext_oneapi_get_state(), graphs::queue_state::recording);
  queue.parallel_for(values.size, [to = values.data](sycl::id<1> i) { to[i] = 2 * to[i] + 1; });
  queue.fill(total.data, 7, 1);
  queue.parallel_for(sycl::range(values.size), sycl::reduction(total.data, sycl::plus<>()),
                     [from = values.data](sycl::id<1> i, auto &sum) { sum += from[i]; });
  const sycl::event last = queue.copy(total.data, copied.data, 1);
  EXPECT_EQ(error_of([&] { queue.wait(); }), sycl::errc::invalid);
  EXPECT_EQ(error_of([&] { last.wait(); }), sycl::errc::invalid);
  graph.end_recording();
  EXPECT_EQ(copied.read().front(), 0);

  const auto executable = graph.finalize();
  sycl::queue other(queue.get_device());
  for (sycl::queue each : {queue, other, queue}) each.ext_oneapi_graph(executable);
  EXPECT_EQ(copied.read().front(), 7 + 7 * 1000);
}

TEST(a_graph, has_host_tasks_buffers_and_copies_of_host_memory_between_its_kernels) {
  sycl::queue queue;
  sycl::buffer<int> buffer(1);
  int input = 0;
  std::vector<int> seen;
  graphs::command_graph graph(queue, graphs::property::graph::assume_buffer_outlives_graph());
  graph.begin_recording(queue);
  queue.submit([&](sycl::handler &h) { h.copy(&input, sycl::accessor(buffer, h)); });
  for (int round = 0; round < 2; ++round) {
    queue.submit([&](sycl::handler &h) {
      h.single_task([value = sycl::accessor(buffer, h)] { value[0] *= 10; });
    });
    queue.submit([&](sycl::handler &h) {
      h.host_task([&seen, value = sycl::accessor(buffer, h, sycl::read_write_host_task)] {
        seen.push_back(++value[0]);
      });
    });
  }
  graph.end_recording(queue);
  const auto executable = graph.finalize();
  for (input = 1; input <= 2; ++input) queue.ext_oneapi_graph(executable).wait_and_throw();
  EXPECT_EQ(seen, (std::vector{11, 111, 21, 211}));
  EXPECT_EQ(sycl::host_accessor(buffer)[0], 211);
}

TEST(nodes, follow_their_edges_and_not_the_order_of_adding) {
  sycl::queue queue;
  device_array<int> digits(queue, 1);
  graphs::command_graph graph(queue.get_context(), queue.get_device());
  const auto append = [to = digits.data](int digit) {
    return [=](sycl::handler &h) { h.single_task([=] { *to = *to * 10 + digit; }); };
  };
  graphs::node second = graph.add(append(2)), first = graph.add(append(1));
  graph.make_edge(first, second);
  graph.add(append(3), graphs::property::node::depends_on(second));
  EXPECT_EQ(error_of([&] { graph.make_edge(second, first); }), sycl::errc::invalid);
  EXPECT_EQ(graph.get_root_nodes(), std::vector{first});
  EXPECT_EQ(first.get_type(), graphs::node_type::kernel);

  graphs::command_graph outer(queue);
  outer.add([inner = graph.finalize()](sycl::handler &h) { h.ext_oneapi_graph(inner); });
  outer.add(append(4), graphs::property::node::depends_on_all_leaves());
  queue.ext_oneapi_graph(outer.finalize());
  EXPECT_EQ(digits.read().front(), 1234);
}

TEST(a_replayed_kernel, may_print_and_have_large_arguments) {
  sycl::queue queue;
  device_array<int> out(queue, 1);
  graphs::command_graph printing(queue), large(queue);
  printing.add([](sycl::handler &h) { h.single_task([] { graphs::printf("again\n"); }); });
  large.add([&](sycl::handler &h) {
    std::array<int, 3000> table{};
    table.back() = 5;
    h.single_task([=, to = out.data] { *to += table[table.size() - 1 - *to / 100]; });
  });
  testing::internal::CaptureStdout();
  for (const auto &executable : {printing.finalize(), large.finalize()})
    for (int round = 0; round < 2; ++round) queue.ext_oneapi_graph(executable).wait_and_throw();
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "again\nagain\n");
  EXPECT_EQ(out.read().front(), 10);
}

TEST(a_graph_that_was_promised_nothing, refuses_buffers_and_stops_recording_at_its_end) {
  sycl::queue queue;
  sycl::buffer<int> buffer(1);
  {
    graphs::command_graph graph(queue);
    graph.begin_recording(queue);
    EXPECT_EQ(error_of([&] {
                queue.submit([&](sycl::handler &h) { h.fill(sycl::accessor(buffer, h), 1); });
              }),
              sycl::errc::invalid);
  }
  EXPECT_EQ(queue.ext_oneapi_get_state(), graphs::queue_state::executing);
}

} // namespace
