// Objects of over-aligned types are so aligned in every kind of memory that the runtime provides.
#include "support/checks.hpp"

namespace {

using namespace test;
namespace experimental = sycl::ext::oneapi::experimental;

template <std::size_t Alignment> struct alignas(Alignment) aligned {
  int value;
};
using line = aligned<256>;
using page = aligned<4096>;

experimental::device_global<page> first_used_by_kernel;
experimental::device_global<page[2]> first_used_by_copy;
constexpr sycl::specialization_id<unsigned char> small_constant('a');
constexpr sycl::specialization_id<line> wide_constant(line{3});

/// Kernels only report addresses: a compiler may take a remainder in the kernel to be 0.
struct alignment : testing::Test {
  template <typename T> static std::uintptr_t address_of(const T &object) {
    return reinterpret_cast<std::uintptr_t>(&object);
  }

  sycl::queue queue{sycl::property::queue::in_order()};
  device_array<std::uintptr_t> seen{queue, 4};
};

TEST_F(alignment, a_device_global_is_aligned_whatever_uses_it_first) {
  const page start{5};
  queue.memcpy(first_used_by_copy, &start, sizeof start, sizeof start);
  queue.single_task([out = seen.data] {
    out[0] = address_of(first_used_by_kernel.get());
    out[1] = address_of(first_used_by_copy[0]);
    out[2] = first_used_by_copy[1].value;
  });
  const auto values = seen.read();
  EXPECT_EQ(values[0] % alignof(page), 0U);
  EXPECT_EQ(values[1] % alignof(page), 0U);
  EXPECT_EQ(values[2], 5U);
}

TEST_F(alignment, local_arrays_are_aligned_and_keep_clear_of_their_neighbours) {
  constexpr int items = 4;
  for (const std::size_t bytes_before : {1, 129, 1000}) {
    queue.submit([&](sycl::handler &group) {
      const sycl::local_accessor<char> before(bytes_before, group);
      const sycl::local_accessor<line, 2> lines({2, items / 2}, group);
      const sycl::local_accessor<page, 0> single(group);
      const sycl::local_accessor<int> after(1024, group);
      group.parallel_for(sycl::nd_range<1>(items, items),
                         [=, out = seen.data](sycl::nd_item<1> item) {
                           const std::size_t own = item.get_local_id(0);
                           page &whole = single;
                           lines[own / 2][own % 2].value = 1 << own;
                           if (own == 0) whole.value = 16;
                           sycl::group_barrier(item.get_group());
                           if (own != 0) return;
                           for (char &each : before) each = -1;
                           for (int &each : after) each = -1;
                           out[0] = address_of(lines[1][1]);
                           out[1] = address_of(whole);
                           out[2] = whole.value;
                           for (const line &each : lines) out[2] += each.value;
                           out[3] = address_of(after[0]) - address_of(whole);
                         });
    });
    const auto values = seen.read();
    EXPECT_EQ(values[0] % alignof(line), 0U) << bytes_before;
    EXPECT_EQ(values[1] % alignof(page), 0U) << bytes_before;
    EXPECT_EQ(values[2], 31U) << bytes_before;
    EXPECT_GE(static_cast<std::intptr_t>(values[3]), std::intptr_t{sizeof(page)}) << bytes_before;
  }
}

TEST_F(alignment, buffers_are_aligned_in_kernels_and_on_the_host) {
  const std::vector<page> start(3, page{7});
  sycl::buffer<page> own(3), copied(start.begin(), start.end()), constant(start.data(), 3);
  sycl::buffer<page> of_bytes = sycl::buffer<char>(3 * sizeof(page)).reinterpret<page>();
  for (sycl::buffer<page> *each : {&own, &copied, &constant, &of_bytes}) {
    queue.submit([&](sycl::handler &group) {
      const sycl::accessor pages(*each, group);
      group.single_task([=, out = seen.data] { out[0] = address_of(pages[1]); });
    });
    EXPECT_EQ(seen.read()[0] % alignof(page), 0U);
    const volatile std::uintptr_t on_host = address_of(sycl::host_accessor(*each)[1]);
    EXPECT_EQ(on_host % alignof(page), 0U);
  }
}

TEST_F(alignment, usm_is_aligned_for_its_type) {
  using sycl::usm::alloc;
  for (const auto &[kind, needed] :
       {std::pair(alloc::device, sycl::aspect::usm_device_allocations),
        std::pair(alloc::host, sycl::aspect::usm_host_allocations),
        std::pair(alloc::shared, sycl::aspect::usm_shared_allocations)}) {
    if (!queue.get_device().has(needed)) continue;
    for (page *each :
         {sycl::malloc<page>(2, queue, kind), sycl::aligned_alloc<page>(64, 2, queue, kind)}) {
      const volatile auto address = reinterpret_cast<std::uintptr_t>(each);
      EXPECT_NE(each, nullptr);
      EXPECT_EQ(address % alignof(page), 0U);
      sycl::free(each, queue);
    }
  }
}

TEST_F(alignment, the_operands_of_a_reduction_are_aligned) {
  device_array<line> total(queue, 1);
  // Spoils the sum for an operand that is out of place.
  const auto add = [mask = seen.read()[0] + alignof(line) - 1](const line &a, const line &b) {
    return line{a.value + b.value + ((address_of(a) | address_of(b)) & mask ? 1000 : 0)};
  };
  queue.parallel_for(sycl::nd_range<1>(32, 4), sycl::reduction(total.data, line{0}, add),
                     [](sycl::nd_item<1>, auto &sum) { sum.combine(line{1}); });
  EXPECT_EQ(total.read()[0].value, 32);
}

TEST_F(alignment, a_specialization_constant_keeps_its_value_behind_a_small_one) {
  queue.submit([&](sycl::handler &group) {
    group.set_specialization_constant<wide_constant>(line{9});
    group.single_task([out = seen.data](sycl::kernel_handler constants) {
      out[0] = constants.get_specialization_constant<small_constant>();
      out[1] = constants.get_specialization_constant<wide_constant>().value;
    });
  });
  const auto values = seen.read();
  EXPECT_EQ(values[0], std::uintptr_t{'a'});
  EXPECT_EQ(values[1], 9U);
}

} // namespace
