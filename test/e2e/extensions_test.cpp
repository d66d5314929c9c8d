#include "support/checks.hpp"

#include <future>

namespace {

using namespace test;
namespace oneapi = sycl::ext::oneapi;

oneapi::experimental::device_global<int> step(5);
oneapi::experimental::device_global<int[4], decltype(oneapi::experimental::properties(
                                                oneapi::experimental::device_image_scope))>
    totals;

TEST(a_device_global, starts_with_its_value_and_lasts_between_kernels_and_copies) {
  sycl::queue queue{sycl::property::queue::in_order()};
  const auto add = [&] {
    queue.parallel_for(4, [](sycl::id<1> i) { totals[i[0]] += step * int(i[0]); });
  };
  const int larger = 100;
  add();
  queue.copy(&larger, step);
  add();
  std::vector<int> values(4);
  queue.copy(totals, values.data()).wait_and_throw();
  EXPECT_EQ(values, (std::vector{0, 105, 210, 315}));
}

int from_the_other_end(int value) {
  const auto group = oneapi::this_work_item::get_work_group<1>();
  auto &shared = *oneapi::group_local_memory_for_overwrite<int[24]>(group);
  const std::size_t own = oneapi::this_work_item::get_nd_item<1>().get_local_id(0);
  shared[own] = value;
  sycl::group_barrier(group);
  return shared[23 - own];
}

TEST(group_local_memory, is_each_calls_own_and_apart_from_local_accessors) {
  sycl::queue queue;
  device_array<int> out(queue, 48);
  queue.submit([&](sycl::handler &h) {
    const sycl::local_accessor<int> other(24, h);
    h.parallel_for(sycl::nd_range<1>(48, 24), [=, to = out.data](sycl::nd_item<1> item) {
      const int own = other[item.get_local_id(0)] = item.get_local_id(0);
      const int base = *oneapi::group_local_memory<int>(item.get_group(), 1000);
      to[item.get_global_id(0)] =
          base + from_the_other_end(own) + from_the_other_end(10 * own) + other[own];
    });
  });
  EXPECT_EQ(out.read(), tabulate(48, [](int i) { return 1000 + 11 * (23 - i % 24) + i % 24; }));
}

TEST(bfloat16, rounds_to_even_and_computes_alone_and_in_a_vec) {
  using oneapi::bfloat16;
  sycl::queue queue;
  device_array<float> values(queue, {1 + 0x1p-8F, 1 + 0x3p-8F, 3.4e38F, 9, 2.5, 3, NAN});
  queue.single_task([v = values.data] {
    for (const int i : {0, 1, 2, 6}) v[i] = bfloat16(v[i]);
    v[3] = oneapi::experimental::sqrt(bfloat16(v[3]) * 4);
    const sycl::vec<bfloat16, 2> pair = sycl::float2(v[4], v[5]).convert<bfloat16>();
    const sycl::vec<bfloat16, 2> result =
        oneapi::experimental::fma(pair, pair, pair) - pair * bfloat16(2);
    v[4] = result[0], v[5] = result[1];
  });
  std::vector<float> results = values.read();
  EXPECT_TRUE(std::isnan(results.back()));
  results.pop_back();
  EXPECT_EQ(results, (std::vector<float>{1, 1 + 0x1p-6F, INFINITY, 6, 3.75, 6}));
}

TEST(a_barrier, orders_an_out_of_order_queue_of_any_priority) {
  namespace priority = oneapi::property::queue;
  for (sycl::queue queue :
       {sycl::queue(priority::priority_low()), sycl::queue(priority::priority_high())}) {
    device_array<int> values(queue, 1);
    std::promise<void> gate;
    const sycl::event held =
        queue.submit([&](sycl::handler &h) { h.host_task([&] { gate.get_future().wait(); }); });
    queue.fill(values.data, 1, 1, held);
    queue.ext_oneapi_submit_barrier();
    queue.single_task([v = values.data] { *v *= 2; });
    queue.submit([](sycl::handler &h) { h.ext_oneapi_barrier(); });
    queue.single_task([v = values.data] { *v += 3; });
    EXPECT_FALSE(queue.ext_oneapi_empty());
    gate.set_value();
    EXPECT_EQ(values.read().front(), 5);
    EXPECT_TRUE(queue.ext_oneapi_empty());
  }
}

TEST(free_memory, is_told_where_the_device_has_the_aspect_and_refused_where_not) {
  const sycl::device device;
  const auto ask = [&] { return device.get_info<sycl::ext::intel::info::device::free_memory>(); };
  if (device.has(sycl::aspect::ext_intel_free_memory)) {
    EXPECT_GT(ask(), 0U);
    EXPECT_LE(ask(), device.get_info<sycl::info::device::global_mem_size>());
  } else {
    EXPECT_EQ(error_of(ask), sycl::errc::feature_not_supported);
  }
  EXPECT_TRUE(device.ext_oneapi_can_access_peer(device));
}

TEST(a_sub_group, has_the_32_items_that_intels_attribute_asks_for) {
  sycl::queue queue;
  device_array<int> out(queue, 80);
  const auto launch = [&] {
    queue.parallel_for(sycl::nd_range<1>(80, 80),
                       [to = out.data](sycl::nd_item<1> item) [[intel::reqd_sub_group_size(32)]] {
                         const sycl::sub_group lanes = item.get_sub_group();
                         const int own = item.get_local_id(0);
                         to[own] = sycl::reduce_over_group(lanes, 1, sycl::plus<>()) +
                                   100 * sycl::group_broadcast(lanes, own, 3) +
                                   10000 * sycl::any_of_group(lanes, own == 40);
                       });
  };
  if (!std::ranges::count(queue.get_device().get_info<sycl::info::device::sub_group_sizes>(), 32)) {
    EXPECT_EQ(error_of(launch), sycl::errc::kernel_not_supported);
    return;
  }
  launch();
  EXPECT_EQ(out.read(), tabulate(80, [](int i) {
              return (i < 64 ? 32 : 16) + 100 * (i / 32 * 32 + 3) + 10000 * (i / 32 == 1);
            }));
}

} // namespace
