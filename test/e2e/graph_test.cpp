// sycl_ext_oneapi_graph.
#include "support/checks.hpp"

#include <dlfcn.h>
#include <filesystem>
#include <fstream>
#include <thread>
#include <unistd.h>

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

TEST(nodes_that_may_overlap, each_have_their_own_memory_for_reductions) {
  sycl::queue queue;
  constexpr int count = 1 << 16;
  device_array<int> totals(queue, 6);
  graphs::command_graph graph(queue);
  for (int sum = 0; sum < 6; ++sum)
    graph.add([&](sycl::handler &h) {
      h.parallel_for(sycl::range(count), sycl::reduction(totals.data + sum, sycl::plus<>()),
                     [=](sycl::id<1>, auto &total) { total += sum; });
    });
  const auto executable = graph.finalize();
  for (int run = 0; run < 10; ++run) queue.ext_oneapi_graph(executable);
  EXPECT_EQ(totals.read(), tabulate(6, [](std::size_t sum) { return int(sum) * count * 10; }));
}

TEST(a_run, is_timed_from_its_first_step_to_its_last) {
  sycl::queue queue{sycl::property::queue::enable_profiling()};
  graphs::command_graph graph(queue);
  const graphs::property::node::depends_on_all_leaves in_turn;
  graph.add([](sycl::handler &h) {
    h.host_task([] { std::this_thread::sleep_for(std::chrono::milliseconds(30)); });
  });
  graph.add([](sycl::handler &h) { h.single_task([] {}); }, in_turn);
  const sycl::event run =
      queue.ext_oneapi_graph(graph.finalize(graphs::property::graph::enable_profiling()));
  EXPECT_GE(run.get_profiling_info<sycl::info::event_profiling::command_end>() -
                run.get_profiling_info<sycl::info::event_profiling::command_start>(),
            29'000'000U);
}

TEST(a_native_command_that_takes_no_graph, is_called_by_each_run) {
  sycl::queue queue;
  int calls = 0;
  graphs::command_graph graph(queue);
  graph.add([&](sycl::handler &h) {
    h.ext_codeplay_enqueue_native_command([&](const sycl::interop_handle &) { ++calls; });
  });
  const auto executable = graph.finalize();
  for (int run = 0; run < 3; ++run) queue.ext_oneapi_graph(executable);
  queue.wait_and_throw();
  EXPECT_EQ(calls, 3);
}

/// The driver's functions are looked up, so that the test needs no toolkit.
TEST(a_native_command_that_captures_into_its_graph, is_called_once_and_keeps_its_place) {
  sycl::queue queue{sycl::property::queue::in_order()};
  if (queue.get_backend() != sycl::backend::cuda) GTEST_SKIP() << "only CUDA has native graphs";
  void *const driver = dlopen("libcuda.so.1", RTLD_NOW);
  const auto call = [driver]<typename... Arguments>(const char *name, Arguments... arguments) {
    EXPECT_EQ(reinterpret_cast<int (*)(Arguments...)>(dlsym(driver, name))(arguments...), 0)
        << name;
  };
  if (!dlsym(driver, "cuStreamBeginCaptureToGraph")) GTEST_SKIP() << "the driver is before 12.3";
  device_array<int> values(queue, 3);
  int calls = 0;
  graphs::command_graph graph(queue);
  graph.begin_recording(queue);
  queue.single_task([at = values.data] { ++at[0]; });
  queue.submit([&](sycl::handler &h) {
    h.ext_codeplay_enqueue_native_command([&](const sycl::interop_handle &handle) {
      ++calls;
      ASSERT_TRUE(handle.ext_codeplay_has_graph());
      CUstream stream = handle.get_native_queue<sycl::backend::cuda>();
      CUgraph native = handle.ext_codeplay_get_native_graph<sycl::backend::cuda>();
      constexpr int relaxed = 2;
      void *const none = nullptr;
      call("cuStreamBeginCaptureToGraph", stream, native, none, none, std::size_t{0}, relaxed);
      call("cuMemcpyAsync", values.data + 1, values.data, sizeof(int), stream);
      call("cuStreamEndCapture", stream, &native);
    });
  });
  queue.single_task([at = values.data] { at[2] = at[2] * 10 + at[1]; });
  graph.end_recording();
  const auto executable = graph.finalize();
  for (int run = 0; run < 3; ++run) queue.ext_oneapi_graph(executable);
  EXPECT_EQ(values.read(), (std::vector{3, 3, 123}));
  EXPECT_EQ(calls, 1);
}

struct drawn_kernel {
  void operator()() const {}
};

TEST(a_verbose_drawing, has_each_kernels_line_and_mangled_name) {
  const sycl::queue queue;
  graphs::command_graph graph(queue);
  graph.add([](sycl::handler &h) { h.single_task(drawn_kernel{}); });
  const auto path = std::filesystem::temp_directory_path() / (std::to_string(getpid()) + ".dot");
  graph.print_graph(path, true);
  std::string text;
  std::getline(std::ifstream(path), text, '\0');
  std::filesystem::remove(path);
  EXPECT_NE(text.find("graph_test.cpp:"), std::string::npos) << text;
  EXPECT_NE(text.find("12drawn_kernel"), std::string::npos) << text;
}

TEST(the_rules_of_recording, are_enforced) {
  sycl::queue queue, other;
  sycl::buffer<int> buffer(1);
  graphs::command_graph graph(queue, graphs::property::graph::assume_buffer_outlives_graph());
  graphs::node first = graph.add(), second = graph.add();
  const sycl::event outside = other.single_task([] {});
  outside.wait();
  const auto is_refused = [](auto action) { return error_of(action) == sycl::errc::invalid; };

  graph.begin_recording(queue);
  const sycl::event recorded =
      queue.submit([&](sycl::handler &h) { h.fill(sycl::accessor(buffer, h), 1); });
  EXPECT_TRUE(is_refused([&] { graph.add(); }));
  EXPECT_TRUE(is_refused([&] { graph.make_edge(first, second); }));
  EXPECT_TRUE(is_refused([&] { return sycl::host_accessor(buffer); }));
  EXPECT_TRUE(is_refused([&] { queue.single_task(outside, [] {}); }));
  other.single_task(recorded, [] {});
  EXPECT_EQ(other.ext_oneapi_get_state(), graphs::queue_state::recording);
  graph.end_recording();

  EXPECT_EQ(sycl::host_accessor(buffer).size(), 1U);
  EXPECT_TRUE(is_refused([&] { other.single_task(recorded, [] {}); }));
  EXPECT_EQ(other.ext_oneapi_get_state(), graphs::queue_state::executing);
  EXPECT_TRUE(is_refused([&] { graph.add([](sycl::handler &h) { h.ext_oneapi_barrier(); }); }));
  EXPECT_TRUE(is_refused([&] { graph.make_edge(first, first); }));
  EXPECT_TRUE(is_refused([&] { graph.print_graph("graph.txt"); }));
  EXPECT_TRUE(is_refused([&] { graph.print_graph("/no/such/folder/graph.dot"); }));
  EXPECT_EQ(graph.get_nodes().size(), 4U);
}

TEST(a_graph_whose_buffer_has_given_its_memory_back, is_refused) {
  sycl::queue queue;
  int value = 0;
  graphs::command_graph graph(queue, graphs::property::graph::assume_buffer_outlives_graph());
  {
    sycl::buffer<int> buffer(&value, 1);
    graph.add([&](sycl::handler &h) { h.fill(sycl::accessor(buffer, h), 1); });
    queue.ext_oneapi_graph(graph.finalize());
  }
  EXPECT_EQ(value, 1);
  EXPECT_EQ(error_of([&] { queue.ext_oneapi_graph(graph.finalize()); }), sycl::errc::invalid);
}

} // namespace
