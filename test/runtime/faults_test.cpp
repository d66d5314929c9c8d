// Whatever fails, nothing hangs or leaks, the error is told, and the user's data stays sound.
#include "mock_kernel.hpp"

#include <sys/wait.h>

namespace {

using namespace test;

const box row{{1, 16}};

/// Workers may still be dropping their references.
bool live_objects_return_to(long count) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(20);
  while (mock_control().live_objects > count && std::chrono::steady_clock::now() < deadline)
    std::this_thread::yield();
  return mock_control().live_objects <= count;
}

void run_typical_program(std::vector<unsigned> &result, const sycl::async_handler &handler) {
  const std::vector<sycl::device> devices = mock_devices();
  sycl::queue first(sycl::context(devices[0]), devices[0], handler);
  sycl::queue second(sycl::context(devices[1]), devices[1], handler,
                     sycl::property::queue::in_order());
  const std::shared_ptr<void> delivery(nullptr, [&](void *) {
    first.wait_and_throw();
    second.wait_and_throw();
  });
  const std::vector<unsigned> ones(16, 1);
  grid in(ones.data(), row.extent), middle(row.extent), out(result.data(), row.extent);
  first.submit([&](sycl::handler &h) { add_mixing_kernel(h, in, row, middle, row, true); });
  first.submit([&](sycl::handler &h) {
    h.host_task(
        [values = sycl::accessor(middle, h, sycl::read_write_host_task)] { values[0][0] += 1; });
  });
  second.submit([&](sycl::handler &h) { add_mixing_kernel(h, middle, row, out, row, true); });
}

TEST(faults, in_each_plugin_call_in_turn_are_reported_and_leave_nothing_behind) {
  const std::vector<unsigned> untouched(16, 5), right(16, mix(0, 16 * mix(0, 16) + 1));
  const long live_before = mock_control().live_objects;
  long failed_call = 1;
  for (bool has_failed = true; has_failed; ++failed_call) {
    SCOPED_TRACE(failed_call);
    error_log log;
    std::vector<unsigned> result = untouched;
    mock_control().calls_until_failure = failed_call;
    const sycl::errc thrown = error_of([&] { run_typical_program(result, log.handler()); });
    ASSERT_TRUE(live_objects_return_to(live_before));
    has_failed = mock_control().calls_until_failure.exchange(-1) == 0;
    const bool is_told = thrown != sycl::errc::success || !log.codes.empty();
    EXPECT_TRUE(result == right || result == untouched);
    EXPECT_TRUE(has_failed || (result == right && !is_told));
    EXPECT_TRUE(result == right || is_told);
  }
  EXPECT_GT(failed_call, 15);
}

TEST(faults, in_a_kernel_end_its_dependents_and_spare_the_host_data_and_other_devices) {
  error_log log;
  sycl::queue queue(mock_devices()[0], log.handler()), other(mock_devices()[2]);
  std::vector<unsigned> values(16, 5);
  bool has_run = false;
  {
    grid in(values.data(), row.extent), out(values.data(), row.extent);
    mock_control().faults_next_kernel = true;
    queue.submit([&](sycl::handler &h) { add_mixing_kernel(h, in, row, out, row, true); });
    queue.submit([&](sycl::handler &h) {
      const sycl::accessor result(out, h, sycl::read_only_host_task);
      h.host_task([&] { has_run = true; });
    });
    EXPECT_EQ(error_of([&] { return sycl::host_accessor(out); }), sycl::errc::runtime);
  }
  queue.wait_and_throw();
  EXPECT_FALSE(has_run);
  EXPECT_EQ(values, std::vector<unsigned>(16, 5));
  ASSERT_FALSE(log.codes.empty());
  EXPECT_EQ(log.codes[0], sycl::errc::kernel);
  EXPECT_EQ(log.texts[0], "mock fault");

  device_array<unsigned> value(other, 1);
  mix_usm(other, value.data, 3);
  EXPECT_EQ(value.read()[0], mix(0, 3));
}

TEST(faults, from_lack_of_memory_leave_the_queue_usable) {
  sycl::queue queue(mock_devices()[0]);
  EXPECT_EQ(sycl::malloc_device(std::size_t{1} << 40, queue), nullptr);
  sycl::buffer<char> huge(std::size_t{1} << 40);
  EXPECT_EQ(error_of([&] {
              queue.submit([&](sycl::handler &h) { h.fill(sycl::accessor(huge, h), 'x'); });
            }),
            sycl::errc::memory_allocation);
  EXPECT_EQ(device_array<int>(queue, std::vector{7}).read()[0], 7);
}

TEST(a_forked_child, gets_an_error_and_not_a_hang) {
  sycl::queue queue(mock_devices()[0]);
  const pid_t child = fork();
  if (child == 0) _exit(error_of([&] { queue.wait(); }) == sycl::errc::runtime ? 0 : 1);
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

TEST(exit, lets_pending_work_finish_and_does_not_wait_for_what_cannot) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto program = [] {
    static sycl::queue queue(mock_devices()[0], sycl::property::queue::in_order());
    static auto &buffer = *new sycl::buffer<int>(1);
    static const auto *never_released = new sycl::host_accessor(buffer);
    mix_usm(queue, sycl::malloc_device<unsigned>(1, queue), never_released->size());
    queue.submit([](sycl::handler &h) { h.host_task([] { std::fputs("finished", stderr); }); });
    queue.submit([&](sycl::handler &h) { h.fill(sycl::accessor(buffer, h), 1); });
    std::exit(3);
  };
  EXPECT_EXIT(program(), testing::ExitedWithCode(3), "finished");
}

} // namespace
