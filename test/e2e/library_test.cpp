// The parts of the SYCL library that have no file of tests to themselves.
#include "support/checks.hpp"

namespace {

using namespace test;
using space = sycl::access::address_space;

/// What `function` gives on the device for a value that the compiler cannot see.
template <typename T, typename Function> auto on_device(T input, Function function) {
  sycl::queue queue;
  device_array<decltype(function(input))> out(queue, 1);
  queue.single_task([=, to = out.data] { *to = function(input); });
  return out.read().front();
}

TEST(a_vec, swizzles_and_converts_in_each_rounding_mode) {
  const auto rounded = on_device(sycl::float4(1.5F, -2.5F, 0, 0), [](sycl::float4 v) {
    v.swizzle<3, 2>() = v.lo() * 2.0F;
    return std::array{v.convert<int, sycl::rounding_mode::rte>()[1],
                      v.convert<int, sycl::rounding_mode::rtp>()[0],
                      v.convert<int, sycl::rounding_mode::rtn>()[1], v.convert<int>()[2],
                      v.convert<int>()[3]};
  });
  EXPECT_EQ(rounded, (std::array{-2, 2, -3, -5, 3}));
}

TEST(built_ins, of_integers_saturate_widen_and_count) {
  const auto results = on_device(0x7000'0000, [](int x) {
    return std::array{sycl::add_sat(x, x), sycl::mul_hi(x, 16), sycl::hadd(x, x),
                      sycl::clz(x),        sycl::popcount(x),   sycl::rotate(x, 8)};
  });
  EXPECT_EQ(results, (std::array{INT32_MAX, 7, 0x7000'0000, 1, 3, 0x70}));
}

TEST(built_ins, of_geometry_and_relations_take_a_vec_or_an_marray) {
  const auto results = on_device(3.0F, [](float x) {
    const sycl::marray<float, 3> a(x, 4.0F, 0.0F), b(0.0F, 0.0F, x);
    const sycl::float2 pair(x, NAN);
    return std::array{sycl::dot(a, a), sycl::cross(a, b)[1],
                      sycl::select(pair, sycl::float2(7), sycl::isnan(pair))[1],
                      sycl::mix(x, 5.0F, 0.5F), static_cast<float>(sycl::any(a > b))};
  });
  EXPECT_EQ(results, (std::array{25.0F, -9.0F, 7.0F, 4.0F, 1.0F}));
}

TEST(a_pointer, is_cast_only_to_its_own_space_and_copied_by_its_group) {
  sycl::queue queue;
  device_array<int> values(queue, tabulate(8, [](int i) { return i; }));
  queue.submit([&](sycl::handler &h) {
    const sycl::local_accessor<int> tile(4, h);
    h.parallel_for(sycl::nd_range<1>(4, 4), [=, data = values.data](sycl::nd_item<1> item) {
      const auto global =
          sycl::address_space_cast<space::global_space, sycl::access::decorated::yes>(data);
      item.async_work_group_copy(tile.get_multi_ptr<sycl::access::decorated::yes>(), global, 4, 2)
          .wait();
      int *own = sycl::get_native<sycl::backend::cuda>(tile) + item.get_local_id(0);
      const bool is_told_apart = sycl::khr::dynamic_addrspace_cast<space::local_space>(own) &&
                                 !sycl::khr::dynamic_addrspace_cast<space::global_space>(own);
      data[item.get_local_id(0)] =
          is_told_apart ? *sycl::khr::static_addrspace_cast<space::local_space>(own) : -1;
    });
  });
  EXPECT_EQ(values.read(), (std::vector{0, 2, 4, 6, 4, 5, 6, 7}));
}

TEST(a_group, has_the_short_interface_and_keeps_its_place_when_copied_to_the_host) {
  sycl::queue queue;
  using group = sycl::group<2>;
  device_array<std::array<std::size_t, sizeof(group) / 8>> copy(queue, 1);
  queue.parallel_for(sycl::nd_range<2>({6, 8}, {3, 2}), [to = copy.data](sycl::nd_item<2>) {
    const sycl::khr::work_group<2> own = sycl::khr::this_group<2>();
    if (own.linear_id() == 6 && own.size() == 6 && sycl::khr::leader_of(own))
      *to = sycl::bit_cast<std::remove_pointer_t<decltype(to)>>(static_cast<group>(own));
  });
  const auto copied = sycl::bit_cast<group>(copy.read().front());
  EXPECT_EQ(copied.get_group_id(), sycl::id(1, 2));
  EXPECT_EQ(copied.get_group_range(), sycl::range(2, 4));
}

constexpr sycl::specialization_id<int> factor(1);

TEST(a_kernel_bundle, gives_its_kernels_its_constants) {
  sycl::queue queue;
  device_array<int> out(queue, 1);
  auto input = sycl::get_kernel_bundle<class scaled, sycl::bundle_state::input>(
      queue.get_context(), {queue.get_device()});
  ASSERT_TRUE(input.has_specialization_constant<factor>());
  input.set_specialization_constant<factor>(6);
  queue.submit([&, built = sycl::build(input)](sycl::handler &h) {
    h.use_kernel_bundle(built);
    h.single_task<scaled>([to = out.data](sycl::kernel_handler own) {
      *to = 7 * own.get_specialization_constant<factor>();
    });
  });
  EXPECT_EQ(out.read().front(), 42);
}

[[sycl::device_has(sycl::aspect::accelerator)]] void for_accelerators() {}

TEST(a_kernel, needs_the_aspects_that_the_functions_which_it_calls_declare) {
  sycl::queue queue;
  EXPECT_EQ(error_of([&] { queue.single_task([] { for_accelerators(); }); }),
            sycl::errc::kernel_not_supported);
}

TEST(a_device, can_run_what_its_queries_promise) {
  namespace info = sycl::info::device;
  sycl::queue queue;
  const sycl::device device = queue.get_device();
  const std::size_t items = std::min(device.get_info<info::max_work_group_size>(),
                                     device.get_info<info::max_work_item_sizes<1>>()[0]);
  device_array<std::size_t> width(queue, 1);
  queue.parallel_for(sycl::nd_range<1>(items, items), [to = width.data](sycl::nd_item<1> item) {
    if (item.get_group().leader()) *to = item.get_sub_group().get_max_local_range()[0];
  });
  EXPECT_EQ(std::ranges::count(device.get_info<info::sub_group_sizes>(), width.read().front()), 1);
  EXPECT_GE(device.get_info<sycl::khr::info::device::max_work_group_range<2>>()[0], 65535U);
  EXPECT_LE(device.get_info<info::max_mem_alloc_size>(), device.get_info<info::global_mem_size>());
}

} // namespace
