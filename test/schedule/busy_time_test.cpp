#include <runtime/observe/busy_time.hpp>

#include <gtest/gtest.h>

#include <random>
#include <vector>

namespace {

using sycl::detail::busy_time;

TEST(busy_time, counts_each_moment_once_in_whatever_order_the_spans_come) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    busy_time time;
    std::vector<bool> is_busy(300);
    std::uint64_t first = UINT64_MAX, last = 0;
    for (int span = 0; span <= round % 40; ++span) {
      const std::uint64_t start = random() % 280, end = start + random() % 20;
      time.add(start, end);
      std::fill(is_busy.begin() + start, is_busy.begin() + end, true);
      first = std::min(first, start), last = std::max(last, end);
    }
    EXPECT_EQ(time.busy(), std::uint64_t(std::count(is_busy.begin(), is_busy.end(), true)));
    EXPECT_EQ(time.whole(), last - first);
  }
}

TEST(busy_time, keeps_its_totals_when_it_forgets_old_spans) {
  constexpr std::uint64_t spans = 100'000;
  busy_time time;
  for (std::uint64_t span = 0; span < spans; ++span) time.add(10 * span, 10 * span + 3);
  EXPECT_EQ(time.busy(), 3 * spans);
  EXPECT_EQ(time.whole(), 10 * spans - 7);
}

} // namespace
