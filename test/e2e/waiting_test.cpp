// Kernels whose work-items wait for each other, at a lock or at a barrier, come to an end.
#undef NDEBUG
#include "support/as_plain.hpp"

#include <array>
#include <cassert>
#include <unistd.h>

namespace {

using namespace test;

using lock_word = sycl::atomic_ref<int, sycl::memory_order::acq_rel, sycl::memory_scope::device>;

/// A kernel that hangs cannot be stopped, so an alarm ends the program.
struct waiting : testing::Test {
  waiting() { alarm(120); }
  ~waiting() override { alarm(0); }

  error_log log;
  sycl::queue queue{log.handler()};
};

struct a_lock : waiting {
  void TearDown() override { EXPECT_EQ(log.texts, std::vector<std::string>()); }
};

/// No item waits while it holds a lock, which is the form meant for items that run in step.
struct a_retry_loop : a_lock {
  void SetUp() override {
    if (queue.get_backend() == sycl::backend::opencl)
      GTEST_SKIP() << "OpenCL promises no work-item progress while another spins";
  }
};

TEST_F(a_retry_loop, lets_every_item_of_a_range_through_one_lock) {
  device_array<int> words(queue, 2);
  queue.parallel_for(200, [at = words.data](sycl::id<1>) {
    const lock_word lock(at[0]);
    for (bool done = false; !done;)
      if (lock.exchange(1) == 0) {
        ++at[1];
        lock.store(0);
        done = true;
      }
  });
  EXPECT_EQ(words.read(), (std::vector{0, 200}));
}

TEST_F(a_retry_loop, may_vote_on_who_is_done_in_a_kernel_with_no_work_groups) {
  device_array<int> words(queue, 2);
  const auto count = [at = words.data] {
    const sycl::sub_group lanes = sycl::khr::this_sub_group();
    const lock_word lock(at[0]);
    const auto present = sycl::ext::oneapi::group_ballot(lanes, true);
    for (bool done = false; sycl::ext::oneapi::group_ballot(lanes, done) != present;)
      if (!done && lock.exchange(1) == 0) {
        ++at[1];
        lock.store(0);
        done = true;
      }
  };
  queue.parallel_for(203, [=](sycl::id<1>) { count(); }).wait();
  queue.single_task([=] { count(); });
  EXPECT_EQ(words.read(), (std::vector{0, 204}));
}

template <typename Action> bool try_with(int &word, Action action) {
  const lock_word lock(word);
  int expected = 0;
  if (lock.load() != 0 || !lock.compare_exchange_weak(expected, 1)) return false;
  action();
  lock.store(0);
  return true;
}

TEST_F(a_retry_loop, takes_the_lock_of_each_bucket_that_its_item_adds_to) {
  constexpr int rows = 3, columns = 70, buckets = 5;
  device_array<int> locks(queue, buckets), sums(queue, buckets);
  queue.parallel_for(sycl::range(rows, columns),
                     [lock = locks.data, sum = sums.data](sycl::item<2> item) {
                       const int i = item.get_linear_id();
                       for (int k = 0; k < i % 4; ++k) {
                         const int bucket = (i + k) % buckets;
                         while (!try_with(lock[bucket], [&] { sum[bucket] += i; })) {
                         }
                       }
                     });
  std::vector<int> expected(buckets);
  for (int i = 0; i < rows * columns; ++i)
    for (int k = 0; k < i % 4; ++k) expected[(i + k) % buckets] += i;
  EXPECT_EQ(sums.read(), expected);
}

TEST_F(a_retry_loop, takes_a_lock_in_local_memory_between_barriers) {
  constexpr int items = 37;
  device_array<int> out(queue, 3 * items);
  queue.submit([&](sycl::handler &h) {
    const sycl::local_accessor<int> shared(2, h);
    h.parallel_for(sycl::nd_range<1>(out.size, items), [=, to = out.data](sycl::nd_item<1> item) {
      const sycl::atomic_ref<int, sycl::memory_order::acq_rel, sycl::memory_scope::work_group> lock(
          shared[0]);
      if (item.get_group().leader()) shared[0] = shared[1] = 0;
      sycl::group_barrier(item.get_group());
      for (bool done = false; !done;)
        if ((lock.fetch_or(1) & 1) == 0) {
          shared[1] += item.get_local_id(0);
          lock.fetch_and(~1);
          done = true;
        }
      sycl::group_barrier(item.get_group());
      to[item.get_global_id(0)] = shared[1];
    });
  });
  expect_same(out.read(), std::vector(out.size, items * (items - 1) / 2));
}

/// The loop goes on until the whole sub-group has had its turn, as in portable libraries.
struct a_lock_with_a_vote : a_lock {
  void SetUp() override {
    if (queue.get_backend() == sycl::backend::opencl)
      GTEST_SKIP() << "a sub-group is one work-item here, so its vote holds no neighbour back";
  }
};

TEST_F(a_lock_with_a_vote, lets_every_item_through_in_whole_and_partial_sub_groups) {
  for (const int items : {32, 37}) {
    device_array<int> words(queue, 2);
    queue.parallel_for(sycl::nd_range<1>(8 * items, items),
                       [at = words.data](sycl::nd_item<1> item) {
                         const lock_word lock(at[0]);
                         bool done = false;
                         while (sycl::any_of_group(item.get_sub_group(), !done))
                           if (!done && lock.exchange(1) == 0) {
                             ++at[1];
                             lock.store(0);
                             done = true;
                           }
                       });
    EXPECT_EQ(words.read(), (std::vector{0, 8 * items}));
  }
}

TEST_F(a_lock_with_a_vote, makes_updates_of_a_wide_value_atomic) {
  constexpr int count = 192, buckets = 3;
  device_array<int> locks(queue, buckets);
  device_array<std::array<long, 2>> sums(queue, buckets);
  queue.parallel_for(sycl::nd_range<1>(count, 48), [lock = locks.data,
                                                    sum = sums.data](sycl::nd_item<1> item) {
    const int i = item.get_global_id(0), bucket = i % buckets;
    int left = i % 4;
    do {
      if (left > 0)
        left -=
            try_with(lock[bucket], [&] { sum[bucket] = {sum[bucket][0] + 1, sum[bucket][1] + i}; });
    } while (!sycl::all_of_group(item.get_sub_group(), left == 0));
  });
  std::vector<std::array<long, 2>> expected(buckets);
  for (int i = 0; i < count; ++i) {
    expected[i % buckets][0] += i % 4;
    expected[i % buckets][1] += i % 4 * i;
  }
  EXPECT_EQ(sums.read(), expected);
}

struct a_failed_assertion : waiting {
  /// Waits for the kernel that `launch` submits, which must fail once and say `condition`.
  template <typename Launch> void expect_failure(const char *condition, Launch launch) {
    log.codes.clear();
    testing::internal::CaptureStderr();
    launch();
    queue.wait_and_throw();
    EXPECT_NE(testing::internal::GetCapturedStderr().find(condition), std::string::npos);
    EXPECT_EQ(log.codes, std::vector{sycl::errc::kernel});
  }
};

TEST_F(a_failed_assertion, before_a_barrier_ends_its_own_item_alone) {
  for (const int bad : {0, 5, 32, 63}) {
    device_array<int> out(queue, 64);
    expect_failure("i != bad", [&] {
      queue.parallel_for(sycl::nd_range<1>(64, 64), [=, to = out.data](sycl::nd_item<1> item) {
        const int i = item.get_global_id(0);
        assert(i != bad);
        sycl::group_barrier(item.get_group());
        to[i] = 1000 + i;
      });
    });
    expect_same(out.read(), tabulate(64, [=](int i) { return i == bad ? 0 : 1000 + i; }));
  }
}

TEST_F(a_failed_assertion, in_a_loop_of_barriers_leaves_the_others_in_step) {
  constexpr int items = 40, rounds = 4;
  // Each round passes the values on by one place. A failed item's place keeps its last value.
  const auto fails = [](int i, int round) { return i % 9 == 2 * round + 1; };
  device_array<int> out(queue, items);
  expect_failure("!fails(i, round)", [&] {
    queue.submit([&](sycl::handler &h) {
      const sycl::local_accessor<int> shared(items, h);
      h.parallel_for(sycl::nd_range<1>(items, items), [=, to = out.data](sycl::nd_item<1> item) {
        const int i = item.get_local_id(0);
        shared[i] = i;
        for (int round = 0; round < rounds; ++round) {
          sycl::group_barrier(item.get_group());
          const int next = shared[(i + 1) % items];
          assert(!fails(i, round));
          sycl::group_barrier(item.get_group());
          to[i] = shared[i] = next + 100;
        }
      });
    });
  });
  std::vector<int> shared = tabulate(items, [](int i) { return i; }), expected(items);
  std::vector<bool> has_failed(items);
  for (int round = 0; round < rounds; ++round) {
    const std::vector<int> before = shared;
    for (int i = 0; i < items; ++i) {
      if (fails(i, round)) has_failed[i] = true;
      if (!has_failed[i]) expected[i] = shared[i] = before[(i + 1) % items] + 100;
    }
  }
  expect_same(out.read(), expected);
}

TEST_F(a_failed_assertion, of_a_whole_group_before_its_sum_leaves_the_kernel_usable) {
  constexpr int items = 48;
  device_array<int> out(queue, 3 * items);
  const auto run = [&](std::size_t bad) {
    queue.parallel_for(
        sycl::nd_range<1>(out.size, items), [=, to = out.data](sycl::nd_item<1> item) {
          assert(item.get_group(0) != bad);
          to[item.get_global_id(0)] += sycl::reduce_over_group(item.get_group(), 1, sycl::plus<>());
        });
  };
  expect_failure("!= bad", [&] { run(1); });
  // A failed kernel need not start its other groups.
  const std::vector<int> before = out.read();
  for (int i = 0; i < 3 * items; ++i)
    ASSERT_EQ(before[i], i / items != 1 && before[i - i % items] ? items : 0) << "item " << i;
  run(3);
  expect_same(out.read(), tabulate(out.size, [&](int i) { return before[i] + items; }));
  EXPECT_EQ(log.codes.size(), 1U);
}

} // namespace
