// What waits for what, and what must not.
#include "mock_kernel.hpp"

#include <latch>

namespace {

using namespace test;
using status = sycl::info::event_command_status;

const box row{{1, 16}};

TEST(host_tasks, all_run_at_once_even_when_each_blocks) {
  sycl::queue queue(mock_devices()[0]);
  constexpr int count = 40;
  std::latch all_running(count);
  std::atomic<int> ended = 0;
  for (int i = 0; i < count; ++i)
    queue.submit(
        [&](sycl::handler &h) { h.host_task([&] { all_running.arrive_and_wait(), ++ended; }); });
  queue.wait();
  EXPECT_EQ(ended, count);
}

TEST(host_tasks, hand_an_exception_to_the_handler_once_and_do_not_stop_the_queue) {
  error_log log;
  sycl::queue queue(mock_devices()[0], log.handler(), sycl::property::queue::in_order());
  device_array<unsigned> value(queue, 1);
  queue.submit([](sycl::handler &h) { h.host_task([] { throw std::logic_error("mine"); }); });
  mix_usm(queue, value.data, 4);
  EXPECT_EQ(value.read()[0], mix(0, 4));
  queue.wait_and_throw();
  EXPECT_EQ(log.texts, std::vector<std::string>{"mine"});
}

TEST(host_tasks, may_hold_the_last_reference_to_their_own_buffer) {
  sycl::queue queue(mock_devices()[0]);
  const auto memory = std::make_shared<unsigned>(1);
  gate first;
  {
    sycl::buffer<unsigned> buffer(memory, 1);
    const sycl::event opened = first.close(queue);
    queue.submit([&](sycl::handler &h) {
      h.depends_on(opened);
      h.host_task([buffer, value = sycl::accessor(buffer, h, sycl::read_write_host_task)] {
        value[0] += buffer.size();
      });
    });
  }
  first.open();
  queue.wait();
  EXPECT_EQ(*memory, 2U);
}

TEST(a_default_event, is_complete_and_equals_only_its_copies) {
  const sycl::event one, other;
  EXPECT_EQ(status_of(one), status::complete);
  EXPECT_EQ(one, sycl::event(one));
  EXPECT_NE(one, other);
}

TEST(a_parked_command, is_submitted_until_its_host_task_ends) {
  sycl::queue queue(mock_devices()[0], sycl::property::queue::in_order());
  device_array<unsigned> value(queue, 1);
  gate held;
  const sycl::event task = held.close(queue), kernel = mix_usm(queue, value.data, 1);
  EXPECT_EQ(status_of(kernel), status::submitted);
  EXPECT_EQ(kernel.get_wait_list(), std::vector{task});
  EXPECT_FALSE(queue.khr_empty());
  held.open();
  kernel.wait();
  EXPECT_EQ(status_of(task), status::complete);
  EXPECT_TRUE(queue.khr_empty());
}

TEST(a_small_download, is_issued_by_its_waiter_while_the_kernel_still_runs) {
  for (const bool waits_for_queue : {false, true}) {
    sycl::queue queue(mock_devices()[1], sycl::property::queue::in_order());
    device_array<unsigned> value(queue, 1);
    mock::kernel_gate may_start = false;
    mix_usm(queue, value.data, 1, {.gate = &may_start});
    unsigned result = 0;
    sycl::event copy = queue.copy(value.data, &result, 1);
    EXPECT_EQ(status_of(copy), status::submitted);
    const std::jthread opener([&] {
      while (status_of(copy) == status::submitted) std::this_thread::yield();
      may_start = true;
    });
    waits_for_queue ? queue.wait() : copy.wait();
    EXPECT_EQ(result, mix(0, 1));
  }
}

TEST(a_parked_command, can_have_a_very_long_chain_behind_it) {
  sycl::queue queue(mock_devices()[0], sycl::property::queue::in_order());
  device_array<unsigned> value(queue, 1);
  gate held;
  held.close(queue);
  unsigned expected = 0;
  for (unsigned i = 0; i < 50000; expected = mix(expected, i++)) mix_usm(queue, value.data, i);
  held.open();
  EXPECT_EQ(value.read()[0], expected);
}

TEST(a_host_accessor, holds_back_commands_on_its_own_sub_buffer_alone) {
  sycl::queue queue(mock_devices()[0]);
  std::vector<unsigned> values(32, 0), one(16, 0);
  grid whole(values.data(), {2, 16}), top(whole, {0, 0}, row.extent),
      bottom(whole, {1, 0}, row.extent), input(one.data(), row.extent);
  const auto mix_into = [&](grid &target) {
    return queue.submit([&](sycl::handler &h) { add_mixing_kernel(h, input, row, target, row); });
  };
  sycl::event held;
  {
    const sycl::host_accessor lock(top);
    held = mix_into(top);
    mix_into(bottom).wait();
    EXPECT_EQ(status_of(held), status::submitted);
    lock[0][0] = 5;
  }
  held.wait();
  EXPECT_EQ(sycl::host_accessor(whole)[0][0], mix(5, 0));
}

TEST(a_host_accessor, does_not_wait_for_another_of_the_same_thread_but_commands_wait_for_both) {
  sycl::queue queue(mock_devices()[0]);
  sycl::buffer<unsigned> buffer(1);
  std::optional outer{sycl::host_accessor(buffer)};
  sycl::host_accessor{buffer}[0] = 1;
  const sycl::event fill =
      queue.submit([&](sycl::handler &h) { h.fill(sycl::accessor(buffer, h), 2U); });
  EXPECT_EQ(status_of(fill), status::submitted);
  outer.reset();
  EXPECT_EQ(sycl::host_accessor(buffer)[0], 2U);
}

TEST(a_barrier, orders_an_out_of_order_queue) {
  sycl::queue queue(mock_devices()[0]);
  device_array<unsigned> value(queue, 1);
  unsigned expected = 0;
  for (unsigned i = 0; i < 200; expected = mix(expected, i++)) {
    mix_usm(queue, value.data, i);
    queue.ext_oneapi_submit_barrier();
    if (i % 20 == 0) queue.submit([](sycl::handler &h) { h.host_task([] {}); });
  }
  EXPECT_EQ(value.read()[0], expected);
}

TEST(a_buffer_without_host_memory, ends_without_waiting) {
  sycl::queue queue(mock_devices()[0], sycl::property::queue::in_order());
  gate held;
  held.close(queue);
  unsigned result = 0;
  {
    sycl::buffer<unsigned> temporary(1);
    queue.submit([&](sycl::handler &h) { h.fill(sycl::accessor(temporary, h), 9U); });
    queue.submit([&](sycl::handler &h) { h.copy(sycl::accessor(temporary, h), &result); });
  }
  held.open();
  queue.wait();
  EXPECT_EQ(result, 9U);
}

TEST(sixteen_threads, take_turns_on_one_buffer) {
  unsigned total = 0;
  {
    sycl::buffer buffer(&total, sycl::range(1));
    std::vector<std::jthread> threads;
    threads.reserve(16);
    for (int thread = 0; thread < 16; ++thread)
      threads.emplace_back([&, thread] {
        sycl::queue queue(mock_devices()[thread % 3]);
        for (int i = 0; i < 25; ++i) {
          queue.submit([&](sycl::handler &h) {
            h.host_task(
                [value = sycl::accessor(buffer, h, sycl::read_write_host_task)] { ++value[0]; });
          });
          queue.submit([&](sycl::handler &h) { h.require(sycl::accessor(buffer)); });
          ++sycl::host_accessor(buffer)[0];
        }
      });
  }
  EXPECT_EQ(total, 16U * 50);
}

} // namespace
