// No call waits for work that it was not asked to wait for.
#include "contract/kernel_fixture.hpp"

#include <numeric>

namespace {

struct beside_a_running_kernel : test::kernel_fixture {
  void SetUp() override {
    kernel_fixture::SetUp();
    if (!(info->features & PI_FEATURE_USM_HOST)) GTEST_SKIP() << "the device has no host USM";
  }

  /// The first round loads what code it needs, for which a driver may wait.
  bool returns(const std::function<void()> &action) {
    action();
    OK(pi.queue_finish(queue));
    return returns_while_busy(queue, action);
  }
};

TEST_F(beside_a_running_kernel, copies_of_usm_return) {
  for (const pi_memory_kind from : usm_kinds())
    for (const pi_memory_kind to : usm_kinds()) {
      const pi_copy flat =
          test::flat_copy(allocate(to, size), to, allocate(from, size), from, size);
      const pi_copy strided{flat.to, flat.from, to, from, 10, 4, 2, 16, 100, 32, 200};
      EXPECT_TRUE(returns([&] {
        OK(pi.queue_copy(queue, &flat));
        OK(pi.queue_copy(queue, &strided));
      })) << from
          << " to " << to;
    }
}

TEST_F(beside_a_running_kernel, fills_of_usm_return) {
  std::vector<unsigned char> pattern(size);
  std::iota(pattern.begin(), pattern.end(), 0);
  for (const pi_memory_kind kind : usm_kinds()) {
    void *filled = allocate(kind, size);
    EXPECT_TRUE(returns([&] {
      for (const std::size_t period : {1, 2, 3, 4, 8, 12, 200, 6000})
        OK(pi.queue_fill(queue, filled, kind, pattern.data(), period, size));
    })) << kind;
  }
}

TEST_F(beside_a_running_kernel, frees_return) {
  for (const pi_memory_kind kind : usm_kinds())
    EXPECT_TRUE(returns([&] { free(kind, take(kind, 4096)); })) << kind;
}

TEST_F(beside_a_running_kernel, a_free_too_large_to_keep_returns_and_holds_up_no_later_call) {
  for (const pi_memory_kind kind : usm_kinds()) {
    void *large = take(kind, std::min<std::size_t>(info->max_allocation_bytes / 4, 1100 << 20));
    EXPECT_TRUE(returns_while_busy(queue, [&] {
      free(kind, large);
      // Nothing tells when a plugin's own thread has got into the driver.
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      fill(1);
    })) << kind;
  }
}

TEST_F(beside_a_running_kernel, large_arguments_and_the_release_of_their_queue_return) {
  using contract_kernels::spell_out;
  const pi_kernel spelling = kernel("spell_out");
  spell_out arguments{reinterpret_cast<unsigned *>(memory), {}};
  pi_event last = nullptr;
  EXPECT_TRUE(returns([&] {
    pi_queue brief = nullptr;
    if (last) OK(pi.event_wait(last));
    if (last) OK(pi.event_release(last));
    OK(pi.queue_create(context, device, 0, &brief));
    OK(pi.event_record(queue, 0, &last));
    OK(pi.queue_wait_event(brief, last));
    OK(pi.event_release(last));
    std::iota(std::begin(arguments.values), std::end(arguments.values), arguments.values[0] + 1);
    launch(brief, spelling, arguments, spell_out::count);
    OK(pi.event_record(brief, 0, &last));
    OK(pi.queue_release(brief));
  }));
  OK(pi.event_wait(last));
  OK(pi.event_release(last));
  EXPECT_TRUE(std::equal(std::begin(arguments.values), std::end(arguments.values),
                         read<unsigned>(queue).begin()));
}

} // namespace
