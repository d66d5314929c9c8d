// property::buffer::use_mutex.
#include "mock_kernel.hpp"

namespace {

using namespace test;

struct a_users_mutex : testing::Test {
  static inline const box one{{1, 1}};

  sycl::event mix_on(const sycl::device &device) {
    return sycl::queue(device).submit(
        [&](sycl::handler &h) { add_mixing_kernel(h, source, one, target, one); });
  }

  std::mutex mutex;
  unsigned in = 1, out = 0;
  grid source{&in, one.extent, sycl::property::buffer::use_mutex(mutex)};
  grid target{&out, one.extent, sycl::property::buffer::use_mutex(mutex)};
};

TEST_F(a_users_mutex, lets_each_side_see_what_the_other_wrote) {
  unsigned expected = 0;
  for (const sycl::device &device : mock_devices()) {
    mix_on(device).wait();
    const std::lock_guard lock(mutex);
    EXPECT_EQ(out, expected = mix(expected, in));
    ++in;
    expected = out += 5;
  }
}

TEST_F(a_users_mutex, holds_commands_back_but_not_their_submission) {
  std::unique_lock lock(mutex);
  mix_on(mock_devices()[0]);
  const sycl::event last = mix_on(mock_devices()[1]);
  EXPECT_EQ(last.get_info<sycl::info::event::command_execution_status>(),
            sycl::info::event_command_status::submitted);
  in = 7;
  lock.unlock();
  last.wait();
  lock.lock();
  EXPECT_EQ(out, mix(mix(0, 7), 7));
}

} // namespace
