// No error or output is lost.
#include "mock_kernel.hpp"

#include <fstream>
#include <sys/resource.h>
#include <unistd.h>

namespace {

using namespace test;

const sycl::property::queue::in_order in_order;
const box row{{1, 16}};

TEST(a_failed_kernel, stops_the_kernels_that_need_it_and_no_others) {
  for (const sycl::device &device : mock_devices()) {
    error_log log;
    sycl::queue queue(device, log.handler(), in_order);
    std::atomic<int> needy_runs = 0, other_runs = 0;
    grid input(row.extent), failed(row.extent), output(row.extent);
    const sycl::event event = queue.submit([&](sycl::handler &h) {
      add_mixing_kernel(h, input, row, failed, row, true, {.fails = true});
    });
    mix_usm(queue, nullptr, 1, {.runs = &other_runs, .can_fail = true});
    queue.submit([&](sycl::handler &h) {
      add_mixing_kernel(h, failed, row, output, row, true, {.runs = &needy_runs});
    });
    queue.submit([&](sycl::handler &h) {
      h.depends_on(event);
      add_usm_kernel(h, nullptr, 1, {.runs = &needy_runs});
    });
    mix_usm(queue, nullptr, 1, {.runs = &other_runs});
    queue.wait_and_throw();
    EXPECT_EQ(needy_runs, 0);
    EXPECT_EQ(other_runs, 2);
    EXPECT_EQ(log.codes,
              (std::vector{sycl::errc::kernel, sycl::errc::runtime, sycl::errc::runtime}));
  }
}

TEST(a_buffer, writes_back_what_succeeded_beside_what_failed) {
  error_log log;
  sycl::queue queue(mock_devices()[0], log.handler());
  std::vector<unsigned> values(32, 5), expected = values;
  std::fill_n(expected.begin(), 16, mix(0, 0));
  {
    grid none(row.extent), both(values.data(), {2, 16}), copy(both.get_range());
    for (const std::size_t line : {0, 1})
      queue.submit([&](sycl::handler &h) {
        add_mixing_kernel(h, none, {{0, 0}}, both, {row.extent, {line, 0}}, true,
                          {.fails = line == 1});
      });
    // Its transfer of both rows fails.
    queue.submit([&](sycl::handler &h) {
      h.host_task([all = sycl::accessor(both, h, sycl::read_only_host_task)] {});
    });
  }
  queue.wait_and_throw();
  EXPECT_EQ(values, expected);
  EXPECT_EQ(log.codes.size(), 2U);
}

TEST(printed_text, comes_whole_and_in_order_from_many_kernels) {
  for (const sycl::device &device : mock_devices()) {
    sycl::queue queue(device, in_order);
    std::string expected;
    testing::internal::CaptureStdout();
    for (unsigned step = 0; step < 500; ++step) {
      mix_usm(queue, nullptr, step, {.prints = "%u "});
      expected += std::to_string(step) + ' ';
    }
    queue.wait();
    EXPECT_EQ(testing::internal::GetCapturedStdout(), expected);
  }
}

TEST(kernels_that_can_fail, need_few_events_and_little_memory_behind_a_long_one) {
  error_log log;
  sycl::queue queue(mock_devices()[0], log.handler(), in_order);
  mock::kernel_gate gate = false;
  mix_usm(queue, nullptr, 1, {.gate = &gate});
  const long objects = mock_control().live_objects;
  const std::size_t events = mock_control().recorded_events;
  constexpr int count = 10000;
  for (int step = 0; step < count; ++step)
    mix_usm(queue, nullptr, 1, {.can_fail = true, .fails = step == 9000});
  EXPECT_LT(mock_control().live_objects - objects, count / 2);
  gate = true;
  queue.wait_and_throw();
  EXPECT_LT(mock_control().recorded_events - events, count / 50);
  EXPECT_EQ(log.codes, std::vector{sycl::errc::kernel});
}

TEST(an_async_handler, ends_with_its_last_queue_or_event_although_it_holds_their_buffer) {
  unsigned result = 0;
  {
    sycl::buffer<unsigned> buffer(&result, 1);
    sycl::queue queue(mock_devices()[0], [buffer](const sycl::exception_list &) {});
    queue.submit([&](sycl::handler &h) { h.fill(sycl::accessor(buffer, h), 4U); });
  }
  EXPECT_EQ(result, 4U);

  error_log log;
  sycl::event outlives;
  {
    sycl::queue queue(mock_devices()[0], log.handler());
    outlives = mix_usm(queue, nullptr, 1, {.fails = true});
  }
  outlives.wait_and_throw();
  EXPECT_EQ(log.codes, std::vector{sycl::errc::kernel});
}

TEST(a_size_that_was_negative, is_refused_wherever_it_is_given) {
  sycl::queue queue(mock_devices()[0]);
  const device_array<char> memory(queue, 8);
  for (const std::size_t size : {SIZE_MAX, SIZE_MAX - 99, std::size_t{1} << 63}) {
    char *const at = memory.data;
    EXPECT_EQ(error_of([&] { queue.memset(at, 0, size); }), sycl::errc::invalid);
    EXPECT_EQ(error_of([&] { queue.memcpy(at, at + 4, size); }), sycl::errc::invalid);
    EXPECT_EQ(error_of([&] { queue.fill(at, 'x', size); }), sycl::errc::invalid);
    EXPECT_EQ(error_of([&] { queue.copy(at, at + 4, size); }), sycl::errc::invalid);
    EXPECT_EQ(error_of([&] { queue.prefetch(at, size); }), sycl::errc::invalid);
    EXPECT_EQ(error_of([&] { queue.mem_advise(at, size, 0); }), sycl::errc::invalid);
    EXPECT_EQ(error_of([&] { queue.ext_oneapi_memset2d(at, size, 0, size, 1); }),
              sycl::errc::invalid);
    EXPECT_EQ(error_of([&] { queue.ext_oneapi_memset2d(at, 1, 0, 1, size); }), sycl::errc::invalid);
    EXPECT_EQ(error_of([&] { return sycl::buffer<char>(size); }), sycl::errc::invalid);
    EXPECT_EQ(sycl::malloc_device(size, queue), nullptr);
  }
}

struct the_process : testing::Test {
  the_process() { GTEST_FLAG_SET(death_test_style, "threadsafe"); }
};

TEST_F(the_process, fails_if_an_error_of_a_queue_that_never_ends_was_given_to_no_handler) {
  const auto program = [](int status) {
    static auto &queue = *new sycl::queue(mock_devices()[0], [](const sycl::exception_list &) {});
    mix_usm(queue, nullptr, 1, {.fails = true});
    std::exit(status);
  };
  EXPECT_EXIT(program(0), testing::ExitedWithCode(1), "never asked for: A kernel failed");
  EXPECT_EXIT(program(3), testing::ExitedWithCode(3), "never asked for");
}

TEST_F(the_process, fails_if_a_queue_ended_with_an_error_and_succeeds_if_a_handler_got_it) {
  const auto program = [](bool asks) {
    {
      sycl::queue queue(mock_devices()[0], [](const sycl::exception_list &) {});
      queue.submit([](sycl::handler &h) { h.host_task([] { throw std::logic_error("mine"); }); });
      if (asks) queue.wait_and_throw();
    }
    std::exit(0);
  };
  EXPECT_EXIT(program(false), testing::ExitedWithCode(1), "never asked for: mine");
  EXPECT_EXIT(program(true), testing::ExitedWithCode(0), "");
}

TEST_F(the_process, ends_although_another_thread_has_work_that_never_does) {
  const auto program = [] {
    static mock::kernel_gate never = false;
    static auto &busy = *new sycl::queue(mock_devices()[0], in_order);
    mix_usm(busy, nullptr, 1, {.gate = &never});
    std::thread([] {
      for (;; std::this_thread::sleep_for(std::chrono::milliseconds(1))) mix_usm(busy, nullptr, 1);
    }).detach();
    sycl::queue(mock_devices()[1]).submit([](sycl::handler &h) {
      h.host_task([] { std::fputs("finished", stderr); });
    });
    std::exit(0);
  };
  EXPECT_EXIT(program(), testing::ExitedWithCode(0), "finished");
}

TEST_F(the_process, leaves_another_threads_backlog_out_of_a_driver_that_must_drain) {
  const auto program = [] {
    mock_control().must_drain_at_exit = true;
    static mock::kernel_gate opened = false;
    static std::atomic<int> runs = 0;
    std::atexit([] { std::fprintf(stderr, "ran %d kernels", runs.load()); });
    static auto &busy = *new sycl::queue(mock_devices()[0], in_order);
    mix_usm(busy, nullptr, 1, {.gate = &opened});
    for (int i = 0; i < 5000; ++i) mix_usm(busy, nullptr, 1, {.runs = &runs});
    std::thread([] {
      for (;; std::this_thread::sleep_for(std::chrono::milliseconds(1))) mix_usm(busy, nullptr, 1);
    }).detach();
    // By then exit has given the queue up.
    std::thread([] {
      std::this_thread::sleep_for(std::chrono::seconds(2)), opened = true;
    }).detach();
    std::exit(0);
  };
  EXPECT_EXIT(program(), testing::ExitedWithCode(0), "ran 1023 ");
}

TEST_F(the_process, keeps_a_drivers_static_objects_until_its_compiler_has_ended) {
  const auto program = [] {
    static std::atomic<bool> is_building = false;
    mock_control().builds = [] {
      std::atexit([] { std::fputs(is_building ? "in use" : "unused", stderr); });
      is_building = true;
      std::this_thread::sleep_for(std::chrono::milliseconds(200));
      is_building = false;
    };
    static auto &queue = *new sycl::queue(mock_devices()[0]);
    std::thread([] { mix_usm(queue, nullptr, 1); }).detach();
    while (!is_building) std::this_thread::yield();
    std::exit(0);
  };
  EXPECT_EXIT(program(), testing::ExitedWithCode(0), "unused");
}

TEST_F(the_process, ends_when_a_native_command_or_a_command_group_calls_exit) {
  const auto program = [](bool is_native) {
    static sycl::queue queue(mock_devices()[0], in_order);
    mix_usm(queue, nullptr, 1, {.can_fail = true});
    queue.submit([&](sycl::handler &h) {
      if (!is_native) std::exit(4);
      h.ext_codeplay_enqueue_native_command([](const sycl::interop_handle &) { std::exit(4); });
    });
  };
  for (const bool is_native : {false, true})
    EXPECT_EXIT(program(is_native), testing::ExitedWithCode(4), "");
}

TEST_F(the_process, ends_although_user_code_waits_for_what_follows_the_task_that_calls_exit) {
  enum class waiter { task_for_event, task_for_queue, native_command };
  const auto program = [](waiter kind) {
    static auto &first = *new sycl::queue(mock_devices()[0], in_order);
    static auto &second = *new sycl::queue(mock_devices()[0], in_order);
    static std::atomic<bool> is_waiting = false;
    first.submit([](sycl::handler &h) {
      h.host_task([] {
        while (!is_waiting) std::this_thread::yield();
        std::exit(4);
      });
    });
    const auto wait = [kind, never = mix_usm(first, nullptr, 1)] {
      is_waiting = true;
      kind == waiter::task_for_queue ? first.wait() : sycl::event(never).wait();
    };
    second.submit([](sycl::handler &h) { h.host_task([] {}); });
    second.submit([&](sycl::handler &h) {
      if (kind == waiter::native_command)
        h.ext_codeplay_enqueue_native_command([wait](const sycl::interop_handle &) { wait(); });
      else
        h.host_task(wait);
    });
    alarm(30);
    second.wait();
  };
  for (const waiter kind : {waiter::task_for_event, waiter::task_for_queue, waiter::native_command})
    EXPECT_EXIT(program(kind), testing::ExitedWithCode(4), "");
}

TEST_F(the_process, finishes_a_host_task_that_waits_for_work_that_can_end) {
  const auto program = [] {
    static auto &first = *new sycl::queue(mock_devices()[0], in_order);
    static mock::kernel_gate opened = false;
    mix_usm(first, nullptr, 1, {.gate = &opened});
    const sycl::event last = first.submit([](sycl::handler &h) { h.host_task([] {}); });
    sycl::queue(mock_devices()[1]).submit([&](sycl::handler &h) {
      h.host_task([last] { sycl::event(last).wait(), std::fputs("finished", stderr); });
    });
    std::thread([] {
      std::this_thread::sleep_for(std::chrono::milliseconds(100)), opened = true;
    }).detach();
    std::exit(0);
  };
  EXPECT_EXIT(program(), testing::ExitedWithCode(0), "finished");
}

TEST_F(the_process, ends_when_a_task_that_uses_a_static_buffer_calls_exit) {
  const auto program = [] {
    static int value = 0;
    static sycl::buffer<int> buffer(&value, 1);
    sycl::queue queue(mock_devices()[0]);
    alarm(30);
    queue.submit([](sycl::handler &h) {
      h.host_task(
          [to = sycl::accessor(buffer, h, sycl::write_only_host_task)] { std::exit(to[0] = 4); });
    });
    queue.wait();
  };
  EXPECT_EXIT(program(), testing::ExitedWithCode(4), "final data was not written");
}

TEST_F(the_process, keeps_a_usable_queue_when_no_thread_can_start_for_a_host_task) {
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
  GTEST_SKIP() << "a sanitizer does not survive a limit on the address space";
#endif
  const auto program = [] {
    sycl::queue queue(mock_devices()[0], in_order);
    device_array<unsigned> value(queue, 1);
    const auto task = [](sycl::handler &h) { h.host_task([] {}); };
    std::size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    rlimit usual{};
    getrlimit(RLIMIT_AS, &usual);
    const rlimit no_room_for_a_stack{pages * getpagesize() + (1 << 20), usual.rlim_max};
    setrlimit(RLIMIT_AS, &no_room_for_a_stack);
    const sycl::errc error = error_of([&] { queue.submit(task); });
    setrlimit(RLIMIT_AS, &usual);
    queue.submit(task);
    mix_usm(queue, value.data, 2);
    std::exit(error == sycl::errc::runtime && value.read()[0] == mix(0, 2) ? 0 : 1);
  };
  EXPECT_EXIT(program(), testing::ExitedWithCode(0), "");
}

} // namespace
