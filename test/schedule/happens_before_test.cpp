// The checker's knowledge of order.
#include <runtime/observe/happens_before.hpp>

#include <gtest/gtest.h>

#include <bitset>
#include <random>

namespace {

using namespace sycl::detail;

void add(happens_before &order, std::uint64_t id, std::vector<std::uint64_t> follows) {
  observation seen;
  seen.follows = std::move(follows);
  order.add(id, 1, seen);
}

TEST(the_order, is_that_of_all_paths_among_pending_commands) {
  constexpr std::size_t count = 60;
  for (unsigned seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 dice(seed);
    happens_before order;
    std::vector<std::bitset<count>> before(count);
    std::bitset<count> retired;
    for (std::uint64_t id = 1; id < count; ++id) {
      std::vector<std::uint64_t> follows;
      for (unsigned edges = dice() % 3; edges > 0 && id > 1; --edges) {
        follows.push_back(id - 1 - dice() % std::min<std::uint64_t>(id - 1, 8));
        (before[id] |= before[follows.back()]).set(follows.back());
      }
      add(order, id, follows);
      for (int question = 0; question < 10; ++question) {
        const std::uint64_t later = dice() % 2 ? id : 1 + dice() % id, earlier = 1 + dice() % later;
        ASSERT_EQ(order.is_pending(earlier), !retired[earlier]);
        if (earlier != later && !retired[earlier] && !retired[later])
          ASSERT_EQ(order.follows(later, earlier), before[later][earlier]);
      }
      if (const std::uint64_t awaited = 1 + dice() % id; dice() % 12 == 0) {
        order.retire({awaited});
        (retired |= before[awaited]).set(awaited);
      }
    }
  }
}

TEST(a_search, takes_few_steps_however_far_back_it_looks) {
  constexpr std::uint64_t count = 3000, stranger = 1, barrier = count + 2;
  happens_before order;
  add(order, stranger, {});
  std::vector<std::uint64_t> many;
  for (std::uint64_t id = 2; id < barrier; many.push_back(id++)) add(order, id, {});
  add(order, barrier, many);
  add(order, barrier + 1, {barrier});
  add(order, barrier + 2, {barrier});
  // Two queues, each of whose commands follows the last of both.
  for (std::uint64_t step = 0, id = barrier + 3; step < count; ++step, ++id) {
    const std::uint64_t pair = id - step % 2;
    add(order, id, {pair - 2, pair - 1});
    EXPECT_TRUE(order.follows(id, many[step]));
    EXPECT_FALSE(order.follows(id, stranger));
  }
  EXPECT_LT(order.steps(), 20 * count);
}

} // namespace
