// What libraries assume of sub-groups, beyond what SYCL promises.
#include "support/checks.hpp"

namespace {

using namespace test;

constexpr int rows = 16, columns = 4, items = rows * columns;

/// Runs `body(sub_group, id, slots)` in one work-group of `Shape`, and gives each item's result.
/// On the host, a shape with short rows has a form of its own.
template <int Width, int Dimensions, typename Body>
std::vector<int> run(sycl::queue &queue, sycl::range<Dimensions> shape, Body body) {
  device_array<int> out(queue, items);
  queue.submit([&](sycl::handler &commands) {
    sycl::local_accessor<int> slots(items + 1, commands);
    commands.parallel_for(sycl::nd_range(shape, shape),
                          [=, to = out.data](sycl::nd_item<Dimensions> item)
                              [[sycl::reqd_sub_group_size(Width)]] {
                                const int id = item.get_local_linear_id();
                                slots[id] = 0;
                                sycl::group_barrier(item.get_group());
                                const int result = body(item.get_sub_group(), id, &slots[0]);
                                sycl::group_barrier(item.get_group());
                                to[id] = result;
                              });
  });
  return out.read();
}

template <int Width, typename Body, typename Wanted> void expect(Body body, Wanted wanted) {
  sycl::queue queue;
  if (queue.get_backend() == sycl::backend::opencl)
    GTEST_SKIP() << "the driver decides how its sub-groups run";
  const std::vector<int> values = tabulate(items, [&](int id) -> int { return wanted(id); });
  EXPECT_EQ(run<Width>(queue, sycl::range(items), body), values);
  EXPECT_EQ(run<Width>(queue, sycl::range(rows, columns), body), values);
}

TEST(lanes, see_what_their_neighbours_have_just_stored) {
  expect<16>(
      [](sycl::sub_group group, int id, int *slots) {
        const int lane = group.get_local_linear_id();
        slots[id] = id + 1;
        return slots[id - lane + (lane + 1) % 16];
      },
      [](int id) { return id / 16 * 16 + (id + 1) % 16 + 1; });
}

TEST(lanes, have_all_stored_before_one_overwrites_anothers_slot) {
  expect<8>(
      [](sycl::sub_group group, int id, int *slots) {
        slots[id] = -1;
        if (group.leader()) slots[id + 5 + slots[items - 1] / 2] = 7;
        sycl::group_barrier(group);
        return slots[id];
      },
      [](int id) { return id % 8 == 5 ? 7 : -1; });
}

TEST(lanes, scan_through_volatile_memory_in_a_loop_that_they_leave_one_by_one) {
  expect<32>(
      [](sycl::sub_group group, int id, volatile int *slots) {
        const int lane = group.get_local_linear_id();
        slots[id] = 1;
        for (int step = 1; step <= lane; step *= 2) slots[id] = slots[id] + slots[id - step];
        return slots[id - lane + 31] * 100 + slots[id];
      },
      [](int id) { return 3200 + id % 32 + 1; });
}

TEST(a_part_of_a_sub_group, shuffles_while_the_rest_waits_at_a_barrier) {
  // Teams of four lanes share out rows, and only some teams get a second one.
  expect<32>(
      [](sycl::sub_group group, int id, int *) {
        int total = 0;
        for (int row = id / columns; row < rows + 2; row += rows) {
          int sum = row;
          for (int step = 1; step < columns; step *= 2)
            sum += sycl::permute_group_by_xor(group, sum, step);
          total += sum;
        }
        return total + sycl::reduce_over_group(group, 1, sycl::plus<>());
      },
      [](int id) {
        const int row = id / columns;
        return columns * (row < 2 ? 2 * row + rows : row) + 32;
      });
}

TEST(a_part_of_a_sub_group, votes_apart_from_the_other_part) {
  expect<16>(
      [](sycl::sub_group group, int id, int *) {
        int result = 0;
        if (id % 3 == 0 || id % 16 == 1)
          result = sycl::any_of_group(group, id % 16 == 1) + 10;
        else
          result = sycl::any_of_group(group, id % 16 == 1) + 20;
        return result;
      },
      [](int id) { return id % 3 == 0 || id % 16 == 1 ? 11 : 20; });
}

using local_atomic =
    sycl::atomic_ref<int, sycl::memory_order::acq_rel, sycl::memory_scope::work_group>;

TEST(lanes, that_take_turns_at_a_lock_meet_again_at_a_collective) {
  expect<16>(
      [](sycl::sub_group group, int id, int *slots) {
        int *own = slots + id / 16 * 16;
        const local_atomic lock(own[0]);
        while (lock.exchange(1) != 0) {
        }
        const int ticket = ++own[1];
        lock.store(0);
        return sycl::reduce_over_group(group, ticket, sycl::plus<>());
      },
      [](int) { return 16 * 17 / 2; });
}

TEST(teams_of_lanes, take_turns_at_a_lock_that_their_leaders_try) {
  expect<16>(
      [](sycl::sub_group group, int id, int *slots) {
        int *own = slots + id / 16 * 16;
        const bool leads = id % columns == 0;
        while (!sycl::select_from_group(group, leads && local_atomic(own[0]).exchange(1) == 0,
                                        id % 16 / columns * columns)) {
        }
        const int ticket = leads ? ++own[1] : 0;
        if (leads) local_atomic(own[0]).store(0);
        return sycl::reduce_over_group(group, ticket, sycl::plus<>());
      },
      [](int) { return 1 + 2 + 3 + 4; });
}

TEST(lanes, are_in_step_again_after_they_have_taken_work_from_a_counter) {
  expect<16>(
      [](sycl::sub_group group, int id, int *slots) {
        const int lane = group.get_local_linear_id();
        while (local_atomic(slots[id - lane]).fetch_add(1) < 20) {
        }
        slots[id] = 5;
        return slots[id - lane + (lane + 15) % 16];
      },
      [](int) { return 5; });
}

template <int Width> void expect_collectives() {
  expect<Width>(
      [](sycl::sub_group group, int id, int *) {
        const int count = group.get_local_linear_range() * group.get_group_linear_range();
        return sycl::inclusive_scan_over_group(group, 1, sycl::plus<>()) +
               100 * sycl::group_broadcast(group, id, 3) +
               10'000 * sycl::any_of_group(group, id == 20) +
               100'000 * int(group.get_group_linear_id() + count);
      },
      [](int id) {
        return id % Width + 1 + 100 * (id / Width * Width + 3) +
               10'000 * (id / Width == 20 / Width) + 100'000 * (id / Width + items);
      });
}

TEST(sub_groups, may_have_8_lanes) { expect_collectives<8>(); }
TEST(sub_groups, may_have_16_lanes) { expect_collectives<16>(); }

class sums_rows;

TEST(sub_groups, have_the_largest_listed_size_unless_the_kernel_requires_one) {
  sycl::queue queue;
  if (queue.get_backend() == sycl::backend::opencl) GTEST_SKIP() << "there they have one item";
  const sycl::device device = queue.get_device();
  const std::size_t width =
      std::ranges::max(device.get_info<sycl::info::device::sub_group_sizes>());
  const sycl::kernel_id id = sycl::get_kernel_id<sums_rows>();
  const sycl::kernel kernel =
      sycl::get_kernel_bundle<sycl::bundle_state::executable>(queue.get_context(), {id})
          .get_kernel(id);
  EXPECT_EQ(kernel.get_info<sycl::info::kernel_device_specific::max_sub_group_size>(device), width);

  // Each row is taken for a sub-group.
  const sycl::range<2> shape(3, width);
  device_array<int> out(queue, shape.size());
  queue.parallel_for<sums_rows>(
      sycl::nd_range(shape, shape), [to = out.data](sycl::nd_item<2> item) {
        const int row = item.get_local_id(0);
        to[item.get_local_linear_id()] =
            sycl::reduce_over_group(item.get_sub_group(), row + 1, sycl::plus<>());
      });
  EXPECT_EQ(out.read(),
            tabulate(out.size, [&](std::size_t i) { return int((i / width + 1) * width); }));
}

TEST(a_warp, sums_through_volatile_memory_without_asking_for_its_sub_group) {
  sycl::queue queue;
  if (queue.get_backend() == sycl::backend::opencl) GTEST_SKIP() << "it has no lock step";
  constexpr int warp = 32;
  device_array<int> out(queue, warp);
  queue.submit([&](sycl::handler &commands) {
    sycl::local_accessor<int> memory(warp, commands);
    commands.parallel_for(sycl::nd_range<1>(warp, warp), [=, to = out.data](sycl::nd_item<1> item) {
      volatile int *slots = &memory[0];
      const int lane = item.get_local_id(0);
      slots[lane] = lane;
      for (int step = warp / 2; step > 0; step /= 2) slots[lane] = slots[lane] + slots[lane ^ step];
      to[lane] = slots[lane];
    });
  });
  EXPECT_EQ(out.read(), std::vector(warp, warp * (warp - 1) / 2));
}

TEST(sub_groups, that_span_rows_know_each_lanes_place) {
  sycl::queue queue;
  if (queue.get_backend() == sycl::backend::opencl) GTEST_SKIP() << "its rows end sub-groups";
  for (const sycl::range<3> shape : {sycl::range(1, 200, 1), sycl::range(5, 7, 3),
                                     sycl::range(37, 1, 1), sycl::range(2, 3, 41)}) {
    const sycl::range<3> whole = shape * sycl::range(2, 3, 2);
    device_array<int> out(queue, whole.size());
    queue.parallel_for(sycl::nd_range(whole, shape), [to = out.data](sycl::nd_item<3> item) {
      const int id = item.get_local_linear_id();
      const sycl::sub_group group = item.get_sub_group();
      const int first = sycl::group_broadcast(group, id);
      to[item.get_global_linear_id()] = first + int(group.get_local_linear_id()) + 1000 * id;
    });
    EXPECT_EQ(out.read(), tabulate(whole.size(), [&](std::size_t i) {
                const std::size_t x = i % whole[2], y = i / whole[2] % whole[1],
                                  z = i / whole[2] / whole[1];
                return 1001 *
                       int((z % shape[0] * shape[1] + y % shape[1]) * shape[2] + x % shape[2]);
              }));
  }
}

TEST(narrow_sub_groups, serve_the_collectives_of_a_large_work_group) {
  sycl::queue queue;
  if (queue.get_backend() == sycl::backend::opencl) GTEST_SKIP() << "it may lack that size";
  constexpr int size = 1000;
  device_array<int> out(queue, size);
  queue.parallel_for(sycl::nd_range<1>(size, size),
                     [to = out.data](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(8)]] {
                       const int id = item.get_local_id(0);
                       to[id] =
                           sycl::reduce_over_group(item.get_group(), id, sycl::plus<>()) +
                           sycl::exclusive_scan_over_group(item.get_group(), 1, sycl::plus<>());
                     });
  EXPECT_EQ(out.read(), tabulate(size, [](int id) { return size * (size - 1) / 2 + id; }));
}

} // namespace
