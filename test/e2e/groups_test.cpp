#include "support/checks.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

namespace {

using namespace test;

TEST(a_barrier, in_a_loop_orders_local_memory_for_groups_of_any_shape) {
  sycl::queue queue;
  for (const sycl::range<2> local : {sycl::range(1, 1), {1, 64}, {3, 7}, {4, 16}, {9, 2}}) {
    const std::size_t size = local.size();
    device_array<int> out(queue, size * 6);
    queue.submit([&](sycl::handler &h) {
      const sycl::local_accessor<int, 2> ring(local, h);
      h.parallel_for(sycl::nd_range(local * sycl::range(2, 3), local),
                     [=, to = out.data](sycl::nd_item<2> item) {
                       const std::size_t own = item.get_local_linear_id(), next = (own + 1) % size;
                       int value = own;
                       for (std::size_t turn = 0; turn <= item.get_group_linear_id(); ++turn) {
                         ring[item.get_local_id()] = value;
                         sycl::group_barrier(item.get_group());
                         value = ring[next / local[1]][next % local[1]];
                         sycl::group_barrier(item.get_group());
                       }
                       to[item.get_group_linear_id() * size + own] = value;
                     });
    });
    EXPECT_EQ(out.read(), tabulate(out.size, [&](std::size_t i) {
                return int((i % size + i / size + 1) % size);
              }));
  }
}

template <typename T> void expect_old_value_after_barriers() {
  sycl::queue queue;
  constexpr std::size_t size = 16;
  device_array<T> values(queue, tabulate(size, [](std::size_t i) { return T(i); }));
  device_array<int> out(queue, size);
  queue.submit([&](sycl::handler &h) {
    const sycl::local_accessor<T> tile(size, h);
    h.parallel_for(sycl::nd_range<1>(size, size),
                   [=, from = values.data, to = out.data](sycl::nd_item<1> item) {
                     const std::size_t own = item.get_local_id(0);
                     tile[own] = from[own];
                     sycl::group_barrier(item.get_group());
                     const T opposite = tile[size - 1 - own];
                     const bool next_is_zero = tile[own ^ 1] == 0;
                     sycl::group_barrier(item.get_group());
                     tile[own] = 100;
                     sycl::group_barrier(item.get_group());
                     to[own] = int(opposite) * 2 + next_is_zero;
                   });
  });
  EXPECT_EQ(out.read(),
            tabulate(size, [](std::size_t i) { return int(size - 1 - i) * 2 + (i == 1); }));
}

TEST(a_loaded_value, stays_when_local_memory_changes_after_a_barrier) {
  expect_old_value_after_barriers<std::uint8_t>();
  expect_old_value_after_barriers<std::int16_t>();
  expect_old_value_after_barriers<int>();
  expect_old_value_after_barriers<std::uint64_t>();
  expect_old_value_after_barriers<float>();
}

TEST(a_loaded_value, stays_when_a_loop_changes_global_memory) {
  sycl::queue queue;
  constexpr int size = 32;
  device_array<int> values(queue, tabulate(size, [](int i) { return i; })), out(queue, size);
  const int rounds = values.size / 8;
  queue.parallel_for(sycl::nd_range<1>(size, 16),
                     [=, data = values.data, to = out.data](sycl::nd_item<1> item) {
                       const std::size_t own = item.get_global_id(0);
                       const int before = data[own];
                       for (int round = 0; round < rounds; ++round)
                         to[own] = data[own] = data[own] * 3 + round;
                       to[own] ^= before;
                     });
  EXPECT_EQ(out.read(), tabulate(size, [](int i) { return (i * 81 + 18) ^ i; }));
}

TEST(a_scan, keeps_its_result_through_a_later_reduction) {
  sycl::queue queue;
  constexpr unsigned size = 16;
  device_array<unsigned> out(queue, size);
  queue.parallel_for(sycl::nd_range<1>(size, size), [to = out.data](sycl::nd_item<1> item) {
    const unsigned place = sycl::inclusive_scan_over_group(item.get_group(), 1U, sycl::plus<>());
    const unsigned total = sycl::reduce_over_group(item.get_group(), 100U, sycl::plus<>());
    to[item.get_local_id(0)] = total + place;
  });
  EXPECT_EQ(out.read(), tabulate(size, [](unsigned i) { return size * 100 + i + 1; }));
}

TEST(a_branch, beside_one_that_has_a_loop_runs_once) {
  sycl::queue queue;
  device_array<int> runs(queue, 8), other(queue, 16);
  const auto count = [to = runs.data, data = other.data,
                      rounds = int(other.size) - 1](std::size_t own) {
    ++to[own];
    if (rounds < 10) {
      data[15] = 1;
      for (int k = 0; k < rounds; ++k) data[k] = data[k + 1] * 3 + k;
    }
  };
  queue.single_task([=] { count(0); }).wait();
  queue.parallel_for(sycl::nd_range<1>(7, 1),
                     [=](sycl::nd_item<1> item) { count(item.get_global_id(0) + 1); });
  EXPECT_EQ(runs.read(), std::vector(8, 1));
}

template <typename Launch> void expect_one_run_each(sycl::range<3> local, Launch launch) {
  sycl::queue queue;
  const sycl::range<3> global = local * sycl::range(2, 3, 2);
  device_array<int> runs(queue, global.size()), other(queue, global.size());
  launch(queue, sycl::nd_range(global, local),
         [to = runs.data, data = other.data, first = runs.size > 1,
          second = other.size > 1](sycl::nd_item<3> item) {
           const std::size_t own = item.get_global_linear_id();
           data[own] = int(item.get_local_linear_id());
           sycl::group_barrier(item.get_group());
           if (first) {
             to[own] += 1 + data[own] * 10 + int(item.get_group_linear_id()) * 1000;
           } else {
             data[own] = 2;
             if (second) sycl::group_barrier(item.get_group());
             --to[own];
           }
         });
  EXPECT_EQ(runs.read(), tabulate(global.size(), [&](std::size_t i) {
              const sycl::id<3> id(i / global[2] / global[1], i / global[2] % global[1],
                                   i % global[2]);
              const sycl::id<3> item = id % sycl::id(local), group = id / sycl::id(local);
              return int(1 + ((item[0] * local[1] + item[1]) * local[2] + item[2]) * 10 +
                         ((group[0] * 3 + group[1]) * 2 + group[2]) * 1000);
            }));
}

TEST(a_group, that_is_one_item_wide_runs_each_item_once) {
  for (const sycl::range<3> local : {sycl::range(1, 1, 1), {1, 4, 1}, {3, 1, 1}, {3, 2, 1}})
    expect_one_run_each(
        local, [](sycl::queue &queue, auto shape, auto body) { queue.parallel_for(shape, body); });
  expect_one_run_each({3, 2, 1}, [](sycl::queue &queue, auto shape, auto body) {
    queue.parallel_for(shape, [=](sycl::nd_item<3> item)
                                  [[sycl::reqd_work_group_size(3, 2, 1)]] { body(item); });
  });
}

TEST(a_negated_number, stays_each_items_own_around_a_barrier) {
  sycl::queue queue;
  constexpr std::size_t rows = 2, columns = 64;
  device_array<float> out(queue, rows * columns);
  queue.parallel_for(sycl::nd_range<2>({rows, columns}, {rows, columns / 2}),
                     [to = out.data](sycl::nd_item<2> item) {
                       const float before = -float(item.get_global_id(1));
                       sycl::group_barrier(item.get_group());
                       to[item.get_global_linear_id()] = before * 4 - float(item.get_global_id(0));
                     });
  EXPECT_EQ(out.read(), tabulate(rows * columns, [](std::size_t i) {
              return float(-int(i % columns * 4 + i / columns));
            }));
}

TEST(an_inverted_argument, is_right_after_it_has_served_an_atomic_maximum) {
  sycl::queue queue;
  device_array<std::uint64_t> out(queue, 64);
  queue.submit([&](sycl::handler &h) {
    const sycl::local_accessor<unsigned> most(2, h);
    h.parallel_for(sycl::nd_range<2>({4, 16}, {2, 16}), [=, given = 12U, to = out.data](auto item) {
      const unsigned inverted = ~given;
      sycl::atomic_ref<unsigned, sycl::memory_order::relaxed, sycl::memory_scope::work_group> own(
          most[item.get_local_id(0)]);
      own = 0;
      sycl::group_barrier(item.get_group());
      own.fetch_max(inverted);
      sycl::group_barrier(item.get_group());
      to[item.get_global_linear_id()] = std::uint64_t{31} + inverted;
    });
  });
  EXPECT_EQ(out.read(), std::vector(64, std::uint64_t{31} + ~12U));
}

TEST(a_global_id, is_right_between_a_barrier_and_one_under_two_conditions) {
  sycl::queue queue;
  device_array<int> runs(queue, 16), other(queue, 16);
  queue.parallel_for(sycl::nd_range<1>(16, 4),
                     [to = runs.data, data = other.data, first = runs.size > 1,
                      second = other.size > 1](sycl::nd_item<1> item) {
                       data[item.get_group(0) * 4 + item.get_local_id(0)] = 1;
                       sycl::group_barrier(item.get_group());
                       const std::size_t own = item.get_global_id(0);
                       if (first) {
                         ++to[own];
                       } else {
                         data[own] = 2;
                         if (second) sycl::group_barrier(item.get_group());
                         --to[own];
                       }
                     });
  EXPECT_EQ(runs.read(), std::vector(16, 1));
}

template <typename T, typename Start> void expect_filled_private_arrays(Start start) {
  sycl::queue queue;
  constexpr int size = 64, length = 160;
  device_array<int> places(queue, tabulate(size, [](int i) { return i * 7 % length; }));
  queue.parallel_for(size, [=, at = places.data](int own) {
    T array[length];
    for (int k = 0; k < length; ++k) array[k] = start(k);
    at[own] = int(array[at[own]]);
  });
  EXPECT_EQ(places.read(), tabulate(size, [&](int i) { return int(start(i * 7 % length)); }));
}

TEST(a_private_array, that_is_filled_with_one_value_is_filled_in_every_item) {
  expect_filled_private_arrays<int>([](int) { return 0; });
  expect_filled_private_arrays<float>([](int) { return 0.0F; });
  expect_filled_private_arrays<std::int64_t>([](int) { return -1; });
  expect_filled_private_arrays<std::uint8_t>([byte = std::uint8_t(9)](int) { return byte; });
}

TEST(a_private_array, that_is_copied_from_the_arguments_is_filled_in_every_item) {
  std::array<int, 160> given{};
  std::iota(given.begin(), given.end(), 3);
  expect_filled_private_arrays<int>([given](int k) { return given[k]; });
}

TEST(a_private_array, of_a_hierarchical_kernel_starts_as_zeros) {
  sycl::queue queue;
  constexpr int size = 16;
  device_array<int> values(queue, tabulate(size, [](int i) { return i * 7; }));
  queue.submit([&](sycl::handler &h) {
    h.parallel_for_work_group(sycl::range(1), sycl::range(size),
                              [at = values.data](sycl::group<1> group) {
                                int zeros[128] = {};
                                group.parallel_for_work_item([&](sycl::h_item<1> item) {
                                  int &own = at[item.get_global_id(0)];
                                  own = zeros[own];
                                });
                              });
  });
  EXPECT_EQ(values.read(), std::vector(size, 0));
}

TEST(every_work_group, runs_once_whatever_the_grid) {
  sycl::queue queue;
  for (const sycl::range<3> groups : {sycl::range(1, 1, 9), {1, 9, 1}, {3, 4, 5}, {5, 11, 37}}) {
    device_array<int> runs(queue, groups.size());
    const sycl::range local(1, 2, 4);
    queue.parallel_for(
        sycl::nd_range(groups * local, local), [to = runs.data](sycl::nd_item<3> item) {
          const int items = sycl::reduce_over_group(item.get_group(), 1, sycl::plus<>());
          if (item.get_group().leader()) to[item.get_group_linear_id()] += items;
        });
    EXPECT_EQ(runs.read(), std::vector(groups.size(), 8));
  }
}

TEST(a_group_copy, moves_wide_vectors_through_local_memory) {
  sycl::queue queue;
  device_array<sycl::long4> values(queue, tabulate(8, [](long i) { return sycl::long4(i); }));
  queue.submit([&](sycl::handler &h) {
    const sycl::local_accessor<sycl::long4> local(8, h);
    h.parallel_for(sycl::nd_range<1>(4, 4), [=, all = values.data](sycl::nd_item<1> item) {
      const sycl::local_ptr<sycl::long4> near(&local[0]);
      item.wait_for(item.async_work_group_copy(near, sycl::global_ptr<sycl::long4>(all), 8));
      local[item.get_local_id(0)] += local[item.get_local_id(0) + 4];
      sycl::group_barrier(item.get_group());
      item.wait_for(item.async_work_group_copy(sycl::global_ptr<sycl::long4>(all), near, 4, 2));
    });
  });
  const std::vector<sycl::long4> got = values.read();
  EXPECT_EQ(tabulate(8, [&](int i) { return long(got[i].w()); }),
            (std::vector<long>{4, 1, 6, 3, 8, 5, 10, 7}));
}

TEST(a_pointer, may_be_to_local_or_global_memory_as_the_data_decide) {
  sycl::queue queue;
  device_array<int> global(queue, std::vector(32, 5)), out(queue, 32);
  queue.submit([&](sycl::handler &h) {
    const sycl::local_accessor<int> local(32, h);
    h.parallel_for(sycl::nd_range<1>(32, 32), [=, far = global.data,
                                               to = out.data](sycl::nd_item<1> item) {
      const std::size_t i = item.get_local_id(0);
      int own[32] = {};
      own[31 - i] = 9;
      local[i] = 7;
      item.barrier(sycl::access::fence_space::local_space);
      const int *sources[] = {far, &local[0], own};
      to[i] = sources[(i + far[0]) % 3][31 - i];
      sycl::group_barrier(item.get_group());
      int *const either = to[i] == 7 ? &local[i] : to + i;
      int expected = to[i];
      if (!sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(*either)
               .compare_exchange_strong(expected, expected))
        to[i] = -1;
    });
  });
  EXPECT_EQ(out.read(), tabulate(32, [](int i) { return 5 + (i + 5) % 3 * 2; }));
}

TEST(group_algorithms, agree_with_serial_ones_in_whole_and_partial_sub_groups) {
  sycl::queue queue;
  struct result {
    int sum, scan, first, lane, sub_size, sub_sum, sub_next;
    bool any;
  };
  for (const sycl::range<2> local : {sycl::range(1, 5), {1, 100}, {6, 7}, {2, 32}}) {
    const int size = local.size();
    device_array<result> out(queue, size);
    queue.parallel_for(sycl::nd_range(local, local), [to = out.data](sycl::nd_item<2> item) {
      const auto group = item.get_group();
      const auto sub = item.get_sub_group();
      const int i = item.get_local_linear_id(), lane = sub.get_local_linear_id(),
                count = sub.get_local_linear_range();
      to[i] = {sycl::reduce_over_group(group, i, sycl::plus<>()),
               sycl::exclusive_scan_over_group(group, i, sycl::plus<>()),
               sycl::group_broadcast(group, i + 3),
               lane,
               count,
               sycl::reduce_over_group(sub, lane, sycl::plus<>()),
               sycl::select_from_group(sub, lane, (lane + 1) % count),
               sycl::any_of_group(group, i == 50)};
    });
    const std::vector<result> results = out.read();
    for (int i = 0; i < size; ++i) {
      const result &got = results[i];
      EXPECT_EQ(std::tuple(got.sum, got.scan, got.first, got.any),
                std::tuple(size * (size - 1) / 2, i * (i - 1) / 2, 3, size > 50));
      EXPECT_EQ(got.sub_sum, got.sub_size * (got.sub_size - 1) / 2);
      EXPECT_EQ(got.sub_next, (got.lane + 1) % got.sub_size);
    }
  }
}

template <typename T> void expect_extremes_of_reals() {
  constexpr std::size_t size = 40, groups = 3;
  std::vector<T> given = tabulate(size * groups, [](int i) { return T(i * 7 % 40 - 50 + i) / 4; });
  given[5] = -std::numeric_limits<T>::infinity(), given[100] = -given[5];
  sycl::queue queue;
  device_array<T> in(queue, given), least(queue, given.size()), greatest(queue, given.size());
  queue.parallel_for(sycl::nd_range<1>(given.size(), size), [from = in.data, low = least.data,
                                                             high = greatest.data](auto item) {
    const std::size_t i = item.get_global_id(0);
    low[i] = sycl::reduce_over_group(item.get_group(), from[i], sycl::minimum<>());
    high[i] = sycl::inclusive_scan_over_group(item.get_group(), from[i], sycl::maximum<>());
  });
  const auto start = [&](std::size_t i) { return given.begin() + i / size * size; };
  EXPECT_EQ(least.read(), tabulate(given.size(), [&](std::size_t i) {
              return *std::min_element(start(i), start(i) + size);
            }));
  EXPECT_EQ(greatest.read(), tabulate(given.size(), [&](std::size_t i) {
              return *std::max_element(start(i), given.begin() + i + 1);
            }));
}

TEST(a_work_group, finds_the_least_and_greatest_of_reals_of_both_signs) {
  expect_extremes_of_reals<float>();
  if (sycl::device().has(sycl::aspect::fp64)) expect_extremes_of_reals<double>();
}

template <typename T> void expect_reductions_of_words(std::size_t size) {
  using results = std::array<T, 6>;
  const auto given =
      tabulate(size, [](unsigned i) { return T(int(i * 0x9e3779b9 | 0x101) / 256); });
  const auto reduce_each_way = [](auto reduce) {
    return results{reduce(sycl::plus<T>()),    reduce(sycl::minimum<>()),
                   reduce(sycl::maximum<T>()), reduce(sycl::bit_and<T>()),
                   reduce(sycl::bit_or<>()),   reduce(sycl::bit_xor<T>())};
  };
  sycl::queue queue;
  device_array<T> in(queue, given);
  device_array<results> of_group(queue, size), of_sub_group(queue, size);
  device_array<std::pair<unsigned, unsigned>> members(queue, size);
  queue.parallel_for(sycl::nd_range<1>(size, size), [=, from = in.data, all = of_group.data,
                                                     some = of_sub_group.data,
                                                     span = members.data](sycl::nd_item<1> item) {
    const unsigned i = item.get_local_id(0);
    const sycl::sub_group sub = item.get_sub_group();
    all[i] =
        reduce_each_way([&](auto op) { return reduce_over_group(item.get_group(), from[i], op); });
    some[i] = reduce_each_way([&](auto op) { return reduce_over_group(sub, from[i], op); });
    span[i] = {i - sub.get_local_linear_id(), sub.get_local_linear_range()};
  });
  const auto expected = [&](std::size_t first, std::size_t count) {
    const auto start = given.begin() + first;
    return reduce_each_way(
        [&](auto op) { return std::accumulate(start + 1, start + count, *start, op); });
  };
  const auto spans = members.read();
  EXPECT_EQ(of_group.read(), std::vector(size, expected(0, size)));
  EXPECT_EQ(of_sub_group.read(), tabulate(size, [&](std::size_t i) {
              return expected(spans[i].first, spans[i].second);
            }));
}

TEST(a_group, reduces_words_of_both_signs_with_each_operation) {
  // Few sub-groups and many, of which the last is whole or has fewer lanes than their number.
  for (const std::size_t size : {130, 256, 290, 352, 1024}) {
    if (size > sycl::device().get_info<sycl::info::device::max_work_group_size>()) break;
    expect_reductions_of_words<int>(size);
    expect_reductions_of_words<unsigned>(size);
  }
}

TEST(a_broadcast, carries_a_value_whose_size_is_no_power_of_two) {
  sycl::queue queue;
  using triple = sycl::marray<short, 3>;
  device_array<triple> values(queue, tabulate(64, [](short i) { return triple(i, 1, -i); }));
  queue.parallel_for(sycl::nd_range<1>(64, 64), [all = values.data](sycl::nd_item<1> item) {
    triple &own = all[item.get_local_id(0)];
    own = sycl::group_broadcast(item.get_group(), own, 5);
  });
  for (const triple &got : values.read())
    EXPECT_EQ(std::tuple(got[0], got[1], got[2]), std::tuple(5, 1, -5));
}

TEST(reductions, combine_every_item_with_the_old_value) {
  sycl::queue queue;
  for (const int count : {0, 1, 1000, 300007}) {
    device_array<long long> sum(queue, std::vector{10LL});
    device_array<float> largest(queue, std::vector{-1.0F});
    queue.parallel_for(sycl::range<1>(count), sycl::reduction(sum.data, sycl::plus<>()),
                       sycl::reduction(largest.data, sycl::maximum<>()),
                       [](sycl::id<1> i, auto &total, auto &most) {
                         total += i[0];
                         most.combine(i[0] % 777);
                       });
    EXPECT_EQ(sum.read()[0], 10 + count * (count - 1LL) / 2);
    EXPECT_EQ(largest.read()[0], std::min(count - 1, 776));
  }
}

TEST(a_reduction, needs_no_identity) {
  sycl::queue queue;
  for (const int count : {0, 6, 5000}) {
    device_array<int> sum(queue, std::vector{99});
    queue.parallel_for(sycl::range<1>(count),
                       sycl::reduction(sum.data, [](int x, int y) { return x + y; }),
                       [](sycl::id<1> i, auto &total) { total.combine(i[0]); });
    EXPECT_EQ(sum.read()[0], 99 + count * (count - 1) / 2);
  }
}

TEST(atomics, lose_no_update_in_local_or_global_memory) {
  sycl::queue queue;
  device_array<int> totals(queue, 4);
  device_array<float> real(queue, 1);
  queue.submit([&](sycl::handler &h) {
    const sycl::local_accessor<int> count(1, h);
    h.parallel_for(
        sycl::nd_range<1>(4096, 64), [=, to = totals.data, sum = real.data](sycl::nd_item<1> item) {
          const auto atomic = [](auto &value) {
            return sycl::atomic_ref<std::remove_reference_t<decltype(value)>,
                                    sycl::memory_order::relaxed, sycl::memory_scope::device>(value);
          };
          if (item.get_group().leader()) count[0] = 0;
          sycl::group_barrier(item.get_group());
          atomic(to[0]) += atomic(count[0])++;
          atomic(to[1]).fetch_max(item.get_global_id(0));
          atomic(*sum) += 0.5F;
          for (int old = 0; !atomic(to[2]).compare_exchange_weak(old, old + 2);) {
          }
          atomic(to[3]).fetch_sub(1, sycl::memory_order::acq_rel, sycl::memory_scope::system);
        });
  });
  EXPECT_EQ(totals.read(), (std::vector{64 * 63 * 32, 4095, 8192, -4096}));
  EXPECT_EQ(real.read()[0], 2048);
}

TEST(a_hierarchical_kernel, shares_its_variables_and_has_its_effects_once) {
  sycl::queue queue;
  device_array<int> out(queue, 3);
  queue.submit([&](sycl::handler &h) {
    h.parallel_for_work_group(
        sycl::range(3), sycl::range(8), [to = out.data](sycl::group<1> group) {
          int shared[20], scale = group[0] + 1;
          sycl::private_memory<int> own(group);
          group.parallel_for_work_item(
              [&](sycl::h_item<1> item) { own(item) = item.get_local_id(0); });
          group.parallel_for_work_item(sycl::range(20), [&](sycl::h_item<1> item) {
            shared[item.get_local_id(0)] = own(item) * scale;
          });
          to[group[0]] += std::accumulate(shared, shared + 20, 0);
        });
  });
  EXPECT_EQ(out.read(), (std::vector{62, 124, 186}));
}

template <std::size_t Size> struct sized {
  int *out;
  [[sycl::reqd_work_group_size(Size)]] void operator()(sycl::nd_item<1>) const { *out = int(Size); }
};

TEST(attributes, are_enforced_on_functors_and_lambdas) {
  sycl::queue queue;
  device_array<int> out(queue, 1);
  EXPECT_EQ(error_of([&] { queue.parallel_for(sycl::nd_range<1>(8, 8), sized<4>{out.data}); }),
            sycl::errc::nd_range);
  queue.parallel_for(sycl::nd_range<1>(8, 4), sized<4>{out.data});
  EXPECT_EQ(out.read()[0], 4);
  const sized<SIZE_MAX> too_large{out.data};
  EXPECT_EQ(error_of([&] { queue.parallel_for(sycl::nd_range<1>(8, 8), too_large); }),
            sycl::errc::kernel_not_supported);

  const auto sizes = queue.get_device().get_info<sycl::info::device::sub_group_sizes>();
  const sycl::errc outcome = error_of([&] {
    queue.parallel_for(sycl::nd_range<1>(32, 32),
                       [to = out.data](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(8)]] {
                         *to = item.get_sub_group().get_max_local_range()[0];
                       });
  });
  const bool has_eight = std::count(sizes.begin(), sizes.end(), 8);
  EXPECT_EQ(outcome, has_eight ? sycl::errc::success : sycl::errc::kernel_not_supported);
  EXPECT_EQ(out.read()[0], has_eight ? 8 : 4);
}

TEST(a_kernel, that_wants_many_registers_runs_in_the_largest_work_groups) {
  sycl::queue queue;
  if (queue.get_backend() == sycl::backend::opencl) GTEST_SKIP() << "the driver has its own limit";
  constexpr int held = 160, items = 1024;
  device_array<int> data(queue, tabulate(held * items, [](int i) { return i % 7; }));
  for (const std::size_t group_size : {128, 512, 1024, 512}) {
    const std::vector<int> before = data.read();
    queue.parallel_for(sycl::nd_range<1>(items, group_size),
                       [at = data.data](sycl::nd_item<1> item) {
                         const int id = item.get_global_id(0);
                         int own[held];
#pragma unroll
                         for (int k = 0; k < held; ++k) own[k] = at[k * items + id];
                         sycl::group_barrier(item.get_group());
#pragma unroll
                         for (int k = 0; k < held; ++k) at[k * items + id] = own[held - 1 - k] + 1;
                       });
    EXPECT_TRUE(
        data.read() ==
        tabulate(held * items,
                 [&](int i) { return before[(held - 1 - i / items) * items + i % items] + 1; }))
        << group_size;
  }
}

TEST(a_launch, that_cannot_be_is_refused_at_once) {
  sycl::queue queue;
  const auto launch = [&](std::size_t global, std::size_t local, std::size_t bytes) {
    return error_of([&] {
      queue.submit([&](sycl::handler &h) {
        const sycl::local_accessor<char> memory(bytes, h);
        h.parallel_for(sycl::nd_range<1>(global, local),
                       [=](sycl::nd_item<1> item) { memory[item.get_local_id(0)] = 1; });
      });
    });
  };
  EXPECT_EQ(launch(10, 4, 4), sycl::errc::nd_range);
  EXPECT_EQ(launch(1 << 20, 1 << 20, 4), sycl::errc::nd_range);
  EXPECT_EQ(launch(4, 4, std::size_t{1} << 40), sycl::errc::memory_allocation);
  EXPECT_EQ(launch(4, 4, queue.get_device().get_info<sycl::info::device::local_mem_size>() / 2),
            sycl::errc::success);
  queue.wait_and_throw();
}

} // namespace
