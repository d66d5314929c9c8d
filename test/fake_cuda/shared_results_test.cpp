// Which shared allocations the plugin keeps on the host.
#include "fixture.hpp"

namespace {

using fake_cuda::seen;

struct a_shared_variable : fake_cuda::fixture {
  const std::vector<int> keep{3, 5}, let_go{4, 6}; ///< a preferred location, and who accesses it

  /// Gives the advice that it caused.
  std::vector<int> launch(void *variable, bool is_result) {
    const pi_launch described{
        {{64, 1, 1}, {64, 1, 1}, {}}, static_cast<void *>(&variable), 0, 0, is_result, nullptr};
    seen().advice.clear();
    OK(pi.queue_launch(queue, kernel("", sizeof variable), &described));
    return seen().advice;
  }
};

TEST_F(a_shared_variable, stays_on_the_host_until_another_kernel_gets_it) {
  void *sum = allocate(PI_MEMORY_SHARED, 8);
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(sum) % 4096, 0U);
  EXPECT_EQ(launch(sum, true), keep);
  EXPECT_TRUE(launch(sum, true).empty());
  EXPECT_TRUE(launch(allocate(PI_MEMORY_SHARED, 8), false).empty());
  EXPECT_EQ(launch(sum, false), let_go);
  EXPECT_TRUE(launch(sum, true).empty());
}

TEST_F(a_shared_variable, takes_its_advice_along_when_it_is_freed) {
  void *sum = take(PI_MEMORY_SHARED, 8);
  launch(sum, true);
  seen().advice.clear();
  free(PI_MEMORY_SHARED, sum);
  EXPECT_EQ(seen().advice, let_go);
}

TEST_F(a_shared_variable, is_left_alone_within_a_larger_allocation) {
  EXPECT_TRUE(launch(allocate(PI_MEMORY_SHARED, 8192), true).empty());
}

} // namespace
