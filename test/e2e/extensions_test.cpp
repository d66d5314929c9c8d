#include "support/checks.hpp"

namespace {

using namespace test;
namespace oneapi = sycl::ext::oneapi;

oneapi::experimental::device_global<int> step(5);
oneapi::experimental::device_global<int[4]> totals;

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

} // namespace
