// Nothing waits for what it does not depend on. A test that fails here does so by never ending.
#include "mock_kernel.hpp"

#include <latch>
#include <list>

namespace {

using namespace test;
using status = sycl::info::event_command_status;

const sycl::property::queue::in_order in_order;
const box row{{1, 16}};

/// A kernel that runs until the test ends or lets it go.
struct long_kernel {
  explicit long_kernel(sycl::queue &queue, unsigned *target = nullptr)
      : event(mix_usm(queue, target, 1, {.gate = &gate})) {}
  ~long_kernel() { end(); }
  void end() {
    gate = true;
    event.wait();
  }

  mock::kernel_gate gate = false;
  sycl::event event;
};

TEST(an_event, of_a_kernel_that_reports_waits_for_no_later_kernel) {
  for (const sycl::device &device : mock_devices()) {
    sycl::queue queue(device, in_order);
    testing::internal::CaptureStdout();
    const sycl::event checks = mix_usm(queue, nullptr, 1, {.can_fail = true});
    const sycl::event prints = mix_usm(queue, nullptr, 2, {.prints = "%u"});
    const long_kernel later(queue);
    checks.wait();
    prints.wait();
    EXPECT_EQ(status_of(prints), status::complete);
    EXPECT_EQ(testing::internal::GetCapturedStdout(), "2");
  }
}

TEST(a_host_task, waits_for_no_later_kernel_that_another_is_waiting_for) {
  sycl::queue queue(mock_devices()[0], in_order), other(mock_devices()[0]);
  long_kernel first(queue);
  const long_kernel second(queue);
  const auto after = [&](const sycl::event &awaited) {
    return other.submit([&](sycl::handler &h) { h.depends_on(awaited), h.host_task([] {}); });
  };
  const sycl::event late = after(second.event), early = after(first.event);
  first.gate = true;
  early.wait();
  EXPECT_EQ(status_of(late), status::submitted);
}

TEST(a_host_accessor, waits_for_no_later_kernel_of_an_in_order_queue) {
  for (const sycl::device &device : mock_devices()) {
    sycl::queue queue(device, in_order);
    grid values(row.extent);
    queue.submit([&](sycl::handler &h) { h.fill(sycl::accessor(values, h), 3U); });
    const long_kernel later(queue);
    EXPECT_EQ(sycl::host_accessor(values)[0][5], 3U);
  }
}

TEST(short_commands, keep_clear_of_a_long_one_in_an_out_of_order_queue) {
  sycl::queue queue(mock_devices()[0]);
  const long_kernel first(queue);
  std::atomic<int> runs = 0;
  sycl::event::wait(
      tabulate(1000, [&](std::size_t) { return mix_usm(queue, nullptr, 1, {.runs = &runs}); }));
  EXPECT_EQ(runs, 1000);
}

TEST(short_commands, keep_clear_of_more_long_ones_than_a_queue_usually_runs) {
  sycl::queue queue(mock_devices()[0]);
  std::list<long_kernel> running;
  for (int round = 0; round < 3; ++round) {
    for (int added = 0; added < 12; ++added) running.emplace_back(queue);
    std::this_thread::sleep_for(std::chrono::milliseconds(2)); // what makes them count as long
    mix_usm(queue, nullptr, 1).wait();
  }
  EXPECT_EQ(status_of(running.front().event), status::running);
  for (long_kernel &each : running) each.gate = true;
}

TEST(a_kernel, keeps_clear_of_many_native_commands_that_are_being_enqueued) {
  constexpr int count = 12;
  sycl::queue queue(mock_devices()[0]);
  std::latch have_begun(count), may_end(1);
  const auto submit = [&] {
    queue.submit([&](sycl::handler &h) {
      h.ext_codeplay_enqueue_native_command([&](const sycl::interop_handle &) {
        have_begun.count_down();
        may_end.wait();
      });
    });
  };
  std::array<std::jthread, count> submitters;
  for (std::jthread &each : submitters) each = std::jthread(submit);
  have_begun.wait();
  std::atomic<int> runs = 0;
  mix_usm(queue, nullptr, 1, {.runs = &runs}).wait();
  EXPECT_EQ(runs, 1);
  may_end.count_down();
}

struct a_full_driver_queue : testing::Test {
  static constexpr int room = 600;
  a_full_driver_queue() { mock_control().queue_room = room; }
  ~a_full_driver_queue() override { mock_control().queue_room = SIZE_MAX; }

  void overfill() {
    for (int launch = 0; launch < 2 * room; ++launch) mix_usm(queue, nullptr, 1, {.runs = &runs});
  }
  void finish() {
    first.end();
    queue.wait();
  }

  sycl::queue queue{mock_devices()[0], in_order}, other{mock_devices()[0]};
  long_kernel first{queue};
  std::atomic<int> runs = 0;
};

TEST_F(a_full_driver_queue, holds_up_only_the_thread_that_launches_into_it) {
  std::thread launcher([&] { overfill(); });
  while (mock_control().waiting_launches == 0) std::this_thread::yield();
  sycl::free(sycl::malloc_device(1, other), other);
  mix_usm(other, nullptr, 1).wait();
  EXPECT_EQ(status_of(first.event), status::running);
  EXPECT_FALSE(queue.ext_oneapi_empty());
  first.gate = true;
  launcher.join();
  finish();
  EXPECT_EQ(runs, 2 * room);
}

TEST_F(a_full_driver_queue, holds_up_no_thread_that_only_lets_parked_launches_go) {
  grid values(row.extent);
  {
    const sycl::host_accessor held(values);
    queue.submit([&](sycl::handler &h) { h.fill(sycl::accessor(values, h), 3U); });
    overfill();
  }
  EXPECT_EQ(runs, 0);
  finish();
  EXPECT_EQ(runs, 2 * room);
}

TEST(a_barrier_with_a_list, waits_for_nothing_else_in_its_queue) {
  sycl::queue queue(mock_devices()[0]);
  const long_kernel first(queue);
  queue.ext_oneapi_submit_barrier({mix_usm(queue, nullptr, 1)});
  mix_usm(queue, nullptr, 1).wait();
  EXPECT_EQ(status_of(first.event), status::running);
}

TEST(a_native_command, holds_up_no_submit_and_may_ask_about_events) {
  sycl::queue queue(mock_devices()[0], in_order), other(mock_devices()[0]);
  device_array<unsigned> value(queue, 1);
  const sycl::event earlier = mix_usm(queue, value.data, 1);
  std::latch has_begun(1), may_end(1);
  const std::jthread submitter([&] {
    queue.submit([&](sycl::handler &h) {
      h.ext_codeplay_enqueue_native_command([&](const sycl::interop_handle &handle) {
        earlier.wait();
        EXPECT_EQ(status_of(earlier), status::complete);
        has_begun.count_down();
        may_end.wait();
        spoke_mock_enqueue(handle.get_native_queue<sycl::backend::cuda>(),
                           [to = value.data] { *to = mix(*to, 2); });
      });
    });
  });
  has_begun.wait();
  const sycl::event later = mix_usm(queue, value.data, 3);
  other.ext_oneapi_submit_barrier({earlier}).wait();
  sycl::free(sycl::malloc_device(1, queue), queue);
  EXPECT_EQ(status_of(later), status::submitted);
  may_end.count_down();
  EXPECT_EQ(value.read()[0], mix(mix(mix(0, 1), 2), 3));
}

TEST(freed_memory, stays_until_the_kernel_that_was_submitted_before_has_ended) {
  const sycl::context context(mock_devices()[0]);
  sycl::queue queue(context, mock_devices()[0]);
  auto *memory = sycl::malloc_device<unsigned>(1, queue);
  mock::kernel_gate gate = false;
  const sycl::event user = [&] {
    sycl::queue gone(context, mock_devices()[0]);
    return mix_usm(gone, memory, 1, {.gate = &gate});
  }();
  sycl::free(memory, context);
  EXPECT_EQ(sycl::get_pointer_type(memory, context), sycl::usm::alloc::unknown);
  const device_array<unsigned> next(queue, 1);
  EXPECT_NE(next.data, memory);
  gate = true;
  user.wait();
}

TEST(an_allocation_that_finds_no_room, waits_for_the_frees_that_kernels_hold_up) {
  constexpr std::size_t most_of_all = 600 << 20;
  sycl::queue queue(mock_devices()[0], in_order);
  auto *first = static_cast<unsigned *>(sycl::malloc_device(most_of_all, queue));
  long_kernel user(queue, first);
  sycl::free(first, queue);
  auto second =
      std::async(std::launch::async, [&] { return sycl::malloc_device(most_of_all, queue); });
  EXPECT_EQ(second.wait_for(std::chrono::milliseconds(20)), std::future_status::timeout);
  user.gate = true;
  void *memory = second.get();
  ASSERT_NE(memory, nullptr);

  // But not for a host task, which may be waiting for this thread.
  gate held;
  held.close(queue);
  mix_usm(queue, static_cast<unsigned *>(memory), 1);
  sycl::free(memory, queue);
  EXPECT_EQ(sycl::malloc_device(most_of_all, queue), nullptr);
  held.open();
  queue.wait();
}

TEST(a_host_task_that_runs_for_long, holds_up_no_free) {
  constexpr std::size_t most_of_all = 600 << 20;
  sycl::queue queue(mock_devices()[0]);
  gate held;
  held.close(queue);
  for (int round = 0; round < 3; ++round) {
    auto *memory = static_cast<unsigned *>(sycl::malloc_device(most_of_all, queue));
    EXPECT_NE(memory, nullptr);
    mix_usm(queue, memory, 1);
    sycl::free(memory, queue);
  }
  held.open();
}

TEST(the_users_native_work, follows_a_kernel_that_waited_for_anothers_report) {
  sycl::queue queue(mock_devices()[0], in_order);
  device_array<unsigned> value(queue, 1);
  unsigned expected = 0;
  void *native = nullptr;
  for (int round = 0; round < 200; ++round) {
    const sycl::event checks = mix_usm(queue, value.data, 1, {.can_fail = true});
    queue.submit([&](sycl::handler &h) { h.depends_on(checks), add_usm_kernel(h, value.data, 2); });
    if (!native) native = sycl::get_native<sycl::backend::cuda>(queue);
    spoke_mock_enqueue(native, [to = value.data] { *to = mix(*to, 3); });
    expected = mix(mix(mix(expected, 1), 2), 3);
  }
  EXPECT_EQ(value.read()[0], expected);
}

TEST(host_tasks, that_compute_share_a_few_threads) {
  const int usual = std::max(std::thread::hardware_concurrency(), 8U);
  sycl::queue queue(mock_devices()[0]);
  std::atomic<int> running = 0, most = 0;
  for (int task = 0; task < 8 * usual; ++task)
    queue.submit([&](sycl::handler &h) {
      h.host_task([&] {
        for (int now = ++running, seen = most;
             seen < now && !most.compare_exchange_weak(seen, now);) {
        }
        for (const std::clock_t start = std::clock(); std::clock() - start < CLOCKS_PER_SEC / 50;) {
        }
        --running;
      });
    });
  queue.wait();
  EXPECT_LE(most, 4 * usual);
}

TEST(host_tasks, that_spin_for_each_other_all_run_in_the_end) {
  const int count = std::max(std::thread::hardware_concurrency(), 8U) + 3;
  sycl::queue queue(mock_devices()[0]);
  std::atomic<int> arrived = 0;
  for (int task = 0; task < count; ++task)
    queue.submit([&](sycl::handler &h) {
      h.host_task([&] {
        for (++arrived; arrived < count;) std::this_thread::yield();
      });
    });
  queue.wait();
  EXPECT_EQ(arrived, count);
}

TEST(a_barrier, behind_many_parked_commands_follows_only_those_since_the_last) {
  sycl::queue queue(mock_devices()[0]);
  gate held;
  held.close(queue);
  for (int step = 0; step < 100; ++step) {
    EXPECT_LE(queue.ext_oneapi_submit_barrier().get_wait_list().size(), 2U);
    mix_usm(queue, nullptr, 1);
  }
  held.open();
  queue.wait();
}

} // namespace
