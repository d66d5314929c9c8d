#include "support/sub_groups.hpp"

#include <sycl/ext/oneapi/legacy_names.hpp>
#include <sycl/ext/oneapi/sub_group_mask.hpp>

#include <array>
#include <complex>

namespace {

using namespace test;
namespace oneapi = sycl::ext::oneapi;
namespace current = oneapi::experimental;
using oneapi::sub_group_mask;

static_assert(SYCL_EXT_ONEAPI_SUB_GROUP_MASK == 2);

std::uint64_t bits_of(const sub_group_mask &mask) {
  std::uint64_t bits = 0;
  mask.extract_bits(bits);
  return bits;
}

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wsometimes-uninitialized"
int ticket_if(bool draws, int &next) {
  int ticket;
  if (draws)
    ticket = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(next)++;
  return ticket;
}

TEST(a_variable_that_one_work_item_sets, may_be_passed_on_by_all_to_a_shuffle_or_a_broadcast) {
  sycl::queue queue;
  device_array<int> drawn(queue, std::vector{7, 70, 0}), out(queue, 16);
  queue
      .parallel_for(sycl::nd_range<1>(16, 16),
                    [next = drawn.data, to = out.data](sycl::nd_item<1> item) {
                      const sycl::group<1> group = item.get_group();
                      const sycl::sub_group lanes = item.get_sub_group();
                      const int first_lanes =
                          sycl::select_from_group(lanes, ticket_if(lanes.leader(), next[1]), 0);
                      const int first_items =
                          sycl::group_broadcast(group, ticket_if(group.leader(), next[0]));
                      const int sub_groups = lanes.get_group_linear_range();
                      if (group.leader()) next[2] = sub_groups;
                      to[item.get_local_id(0)] =
                          first_lanes >= 70 && first_lanes < 70 + sub_groups ? first_items : -1;
                    })
      .wait();
  const int sub_groups = drawn.read()[2];
  EXPECT_EQ(drawn.read(), (std::vector{8, 70 + sub_groups, sub_groups}));
  EXPECT_EQ(out.read(), std::vector(16, 7));
}
#pragma clang diagnostic pop

TEST(a_ballot, has_a_bit_for_each_lane_of_a_full_sub_group) {
  sycl::queue queue;
  const auto got = on_each_item(queue, [](sycl::sub_group sg, int item) {
    const sub_group_mask thirds = oneapi::group_ballot(sg, item % 3 == 0),
                         present = oneapi::group_ballot(sg);
    return std::array<std::uint64_t, 8>{std::uint64_t(width_of(sg)),
                                        thirds.size(),
                                        bits_of(thirds),
                                        bits_of(~thirds),
                                        present.count(),
                                        present.all(),
                                        present.find_high(),
                                        bits_of(sub_group_mask(~0ULL) << 1)};
  });
  for (int item = 0; item < items; ++item) {
    const std::uint64_t width = got[item][0], first = item / width * width;
    const std::uint64_t size = std::min(width, items - first), full = ~0ULL >> (64 - width);
    std::uint64_t thirds = 0;
    for (std::uint64_t lane = 0; lane < size; ++lane)
      thirds |= std::uint64_t{(first + lane) % 3 == 0} << lane;
    EXPECT_EQ(got[item], (std::array<std::uint64_t, 8>{width, width, thirds, full & ~thirds, size,
                                                       size == width, size - 1, full - 1}));
  }
}

// The loop of the reduction may seem endless to a driver, and Intel's then does not vectorise the
// kernel.
TEST(a_ballot, has_all_lanes_in_a_kernel_that_a_driver_cannot_vectorise) {
  sycl::queue queue;
  device_array<unsigned> one(queue, std::vector{5U});
  const auto got = on_each_item(queue, [from = one.data](sycl::sub_group sg, int) {
    const unsigned sum = sycl::joint_reduce(sg, from, from + 1, 1U, sycl::plus<>());
    return std::array<std::uint64_t, 3>{sum, oneapi::group_ballot(sg).count(),
                                        sg.get_local_linear_range()};
  });
  for (const auto &[sum, votes, size] : got) {
    EXPECT_EQ(sum, 6);
    EXPECT_EQ(votes, size);
  }
}

TEST(the_shuffles_of_migrated_code, reach_the_lanes_that_they_name) {
  sycl::queue queue;
  const auto got = on_each_item(queue, [](sycl::sub_group sg, int item) {
    constexpr auto scope = __spv::Scope::Subgroup;
    return std::array{width_of(sg), __spirv_GroupNonUniformShuffle(scope, item, 0),
                      __spirv_GroupNonUniformShuffleUp(scope, item, 1),
                      __spirv_GroupNonUniformShuffleDown(scope, item, 1),
                      __spirv_GroupNonUniformShuffleXor(scope, item, 1)};
  });
  for (int item = 0; item < items; ++item) {
    const auto [width, first, earlier, later, partner] = got[item];
    EXPECT_EQ(first, item / width * width);
    if (item % width > 0) EXPECT_EQ(earlier, item - 1);
    if (item % width < width - 1 && item < items - 1) EXPECT_EQ(later, item + 1);
    if (width > 1) EXPECT_EQ(partner, item ^ 1);
  }
}

TEST(a_negated_size, is_scanned_after_a_barrier_in_sub_groups_that_span_rows) {
  sycl::queue queue;
  const sycl::range<3> group(4, 1, 12);
  device_array<std::array<int, 2>> out(queue, group.size());
  queue
      .parallel_for(
          sycl::nd_range<3>(group, group),
          [to = out.data](sycl::nd_item<3> item) {
            const sycl::sub_group sg = item.get_sub_group();
            const unsigned lane = sg.get_local_linear_id();
            sycl::group_barrier(item.get_group());
            const unsigned size = sg.get_local_linear_range();
            const float sum = sycl::inclusive_scan_over_group(sg, -float(size), sycl::plus<>());
            to[item.get_local_linear_id()] = {int(sum), lane < size ? -int(size * (lane + 1)) : 0};
          })
      .wait();
  for (const auto &[got, expected] : out.read()) EXPECT_EQ(got, expected);
}

TEST(a_mask, is_searched_and_edited_bit_by_bit) {
  sub_group_mask mask;
  EXPECT_EQ(mask.size(), sub_group_mask::max_bits);
  EXPECT_TRUE(mask.none() && !mask.any() && !mask.all());
  EXPECT_TRUE(mask.find_low() == mask.size() && mask.find_high() == mask.size());
  mask.reset_low();
  mask.reset_high();
  EXPECT_TRUE(mask.none());

  mask.set(63);
  mask.flip(1);
  mask[4] = true;
  mask[5] = mask[4];
  mask[40].flip();
  EXPECT_EQ(bits_of(mask), 0x8000'0100'0000'0032U);
  EXPECT_TRUE(mask.test(40) && std::as_const(mask)[5] && ~mask[6]);
  mask.reset_low();
  mask.reset_high();
  EXPECT_TRUE(mask.find_low() == 4 && mask.find_high() == 40 && mask.count() == 3);
  mask.reset(40);
  mask.set(4, false);
  EXPECT_EQ(bits_of(mask), 0x20U);
  mask.flip();
  EXPECT_EQ(bits_of(mask), ~std::uint64_t{0x20});
  mask.set();
  EXPECT_TRUE(mask.all());
  mask.reset();
  EXPECT_TRUE(mask.none());
}

TEST(a_mask, is_combined_shifted_and_copied_in_fields) {
  const sub_group_mask x(0b1100), y(0b1010);
  EXPECT_TRUE((x & y) == 0b1000 && (x | y) == 0b1110 && (x ^ y) == 0b0110 && x != y);
  EXPECT_TRUE((x << 61) == 1ULL << 63 && (x >> 3) == 1 && (x << 64).none() && (x >> 64).none());

  sub_group_mask mask(sycl::marray<short, 5>(-1, 2, 3, 4, 5));
  EXPECT_EQ(bits_of(mask), 0x0004'0003'0002'ffffU);
  mask.insert_bits(std::int8_t{-128}, 12);
  mask.insert_bits(sycl::marray<char, 2>(0x21, 0x43), 52);
  EXPECT_EQ(bits_of(mask), 0x3214'0003'0008'0fffU);
  sycl::marray<std::uint16_t, 3> fields(9);
  mask.extract_bits(fields, 36);
  EXPECT_TRUE(fields[0] == 0x4000 && fields[1] == 0x321 && fields[2] == 0);
}

TEST(a_dot_product, of_bytes_minds_each_sign) {
  sycl::queue queue;
  device_array<std::uint32_t> in(queue, {0xff02'8004, 0x03fe'0281});
  device_array<std::array<int, 9>> out(queue, 1);
  queue.single_task([from = in.data, to = out.data] {
    using oneapi::dot_acc;
    const std::uint32_t ua = from[0], ub = from[1];
    const std::int32_t sa = ua, sb = ub;
    const auto uva = sycl::bit_cast<sycl::uchar4>(ua), uvb = sycl::bit_cast<sycl::uchar4>(ub);
    const auto sva = uva.as<sycl::vec<std::int8_t, 4>>(), svb = uvb.as<sycl::vec<std::int8_t, 4>>();
    *to = {dot_acc(sa, sb, 1),   dot_acc(sa, ub, 1),   dot_acc(ua, sb, 1),
           dot_acc(ua, ub, 1),   dot_acc(sva, svb, 2), dot_acc(sva, uvb, 2),
           dot_acc(uva, svb, 2), dot_acc(uva, uvb, 2), dot_acc(ua, ub, INT32_MAX)};
  });
  EXPECT_EQ(out.read()[0],
            (std::array{-770, 766, 510, 2046, -769, 767, 511, 2047, INT32_MIN + 2044}));
  const sycl::uchar4 counting(1, 2, 3, 4);
  EXPECT_EQ(oneapi::dot_acc(counting, counting.swizzle<3, 2, 1, 0>(), 100), 120);
}

static_assert(
    std::is_same_v<sycl::ONEAPI::plus<>, sycl::plus<>> &&
    std::is_same_v<
        oneapi::atomic_ref<int, oneapi::memory_order_relaxed, oneapi::memory_scope_device>,
        sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>> &&
    std::is_same_v<oneapi::sub_group, sycl::sub_group> &&
    oneapi::known_identity_v<oneapi::multiplies<>, int> == 1);

#ifndef __clang_analyzer__ // the linter runs without Spoke's plugin
static_assert(__has_extension(sycl_extended_atomics) && !__has_extension(sycl_other_atomics));
#endif

template <typename... Arguments>
constexpr bool reduces = requires(Arguments... given) { oneapi::reduce(given...); };
template <typename T>
constexpr bool broadcasts = requires(sycl::sub_group sg, T x) { oneapi::broadcast(sg, x); };
static_assert(reduces<sycl::sub_group, sycl::half2, std::plus<>> &&
              reduces<sycl::group<2>, const float *, const float *, double, oneapi::minimum<>> &&
              !reduces<int, int, std::plus<>> && !reduces<sycl::sub_group, int> &&
              !reduces<sycl::sub_group, int, std::minus<>> &&
              !reduces<sycl::sub_group, sycl::id<1>, std::plus<>> &&
              !reduces<sycl::sub_group, sycl::id<1> *, sycl::id<1> *, std::plus<>> &&
              broadcasts<bool> && !broadcasts<sycl::id<1>>);

TEST(the_old_names, of_shuffles_and_algorithms_work_beside_the_standard_ones) {
  sycl::queue queue;
  constexpr int inputs = 9;
  device_array<int> memory(queue, tabulate(inputs + 3 * items, [](int i) { return i; }));
  const auto got = on_each_item(queue, [at = memory.data](sycl::sub_group sg, int item) {
    using namespace sycl;
    using namespace oneapi;
    const int lane = sg.get_local_id(), size = sg.get_local_range()[0], x = item * 37 % 101;
    int *const results = at + inputs + (item - lane) * 3;
    const auto is_one = [](int e) { return e == 1; };
    atomic_fence(memory_order::acq_rel, memory_scope::sub_group);
    sg.barrier();
    const int down = sg.shuffle_down(item, 1), up = sg.shuffle_up(item, 1),
              other = sg.shuffle_xor(item, 1);
    return std::array{sg.shuffle(item, size - 1) == item - lane + size - 1,
                      lane + 1 == size || down == item + 1,
                      lane == 0 || up == item - 1,
                      (lane ^ 1) >= size || other == (item ^ 1),
                      leader(sg) == (lane == 0),
                      broadcast(sg, item) == item - lane,
                      broadcast(sg, lane, size - 1) == size - 1,
                      any_of(sg, lane == 0),
                      all_of(sg, 1, is_one),
                      none_of(sg, at + 2, at + 9, is_one),
                      reduce(sg, 1, 5, plus<>()) == size + 5,
                      reduce(sg, x, maximum<>()) >= x,
                      reduce(sg, at, at + 5, plus<>()) == 10,
                      exclusive_scan(sg, 1, plus<>()) == lane,
                      inclusive_scan(sg, 1, plus<>(), 2) == lane + 3,
                      inclusive_scan(sg, at, at + 3, results, plus<>())[-1] == 3};
  });
  for (const auto &checks : got)
    ASSERT_EQ(std::ranges::find(checks, false) - checks.begin(), std::ssize(checks));
}

TEST(the_old_queries, of_sub_groups_agree_with_a_kernel) {
  namespace info = sycl::info;
  sycl::queue queue;
  device_array<std::array<std::size_t, 4>> out(queue, items);
  queue.parallel_for<class asking>(
      sycl::nd_range<1>(items, items),
      [to = out.data](sycl::nd_item<1> item) [[intel::named_sub_group_size(primary)]] {
        const sycl::sub_group sg = item.get_sub_group();
        to[item.get_local_id(0)] = {sg.get_max_local_range()[0], sg.get_linear_local_id(),
                                    sg.get_linear_group_id(), sg.get_max_group_range()[0]};
      });
  const sycl::device device = queue.get_device();
  const std::size_t width = device.get_info<info::device::primary_sub_group_size>();
  EXPECT_EQ(out.read(), tabulate(items, [&](std::size_t i) {
              return std::array{width, i % width, i / width, (items + width - 1) / width};
            }));

  const sycl::kernel_id id = sycl::get_kernel_id<class asking>();
  const sycl::kernel kernel =
      sycl::get_kernel_bundle<sycl::bundle_state::executable>(queue.get_context(), {device}, {id})
          .get_kernel(id);
  EXPECT_EQ(
      kernel.get_info<info::kernel_device_specific::max_sub_group_size>(device, sycl::range(items)),
      width);
  EXPECT_EQ(kernel.get_info<info::kernel_device_specific::compile_sub_group_size>(device), width);

  using progress =
      current::info::device::sub_group_progress_capabilities<current::execution_scope::work_group>;
  EXPECT_EQ(device.get_info<info::device::sub_group_independent_forward_progress>(),
            std::ranges::count(device.get_info<progress>(),
                               current::forward_progress_guarantee::concurrent) == 1);
}

template <int Dimensions, sycl::target Target = sycl::target::device>
using counters = oneapi::atomic_accessor<int, Dimensions, sycl::memory_order::relaxed,
                                         sycl::memory_scope::device, Target>;
template <typename Accessor>
constexpr bool gives_plain_access =
    std::is_convertible_v<Accessor, int &> || requires(Accessor a) { a.get_pointer(); } ||
    requires(Accessor a) { a.template get_multi_ptr<sycl::access::decorated::no>(); } ||
    requires(Accessor a) { a.begin(); };
static_assert(!gives_plain_access<counters<0>> && !gives_plain_access<counters<1>> &&
              gives_plain_access<sycl::accessor<int>>);
static_assert(std::is_same_v<sycl::access::access_mode, sycl::access_mode>);

TEST(an_atomic_accessor, counts_in_a_buffer_a_part_of_one_a_scalar_and_local_memory) {
  sycl::queue queue;
  std::array<int, 4> grid{}, row{};
  int total = 0;
  {
    sycl::buffer grid_buffer(grid.data(), sycl::range(2, 2));
    sycl::buffer row_buffer(row.data(), sycl::range(4)), total_buffer(&total, sycl::range(1));
    const oneapi::atomic_accessor middle(row_buffer, 2, 1, oneapi::relaxed_order,
                                         oneapi::device_scope);
    queue.submit([&](sycl::handler &h) {
      h.require(middle);
      const oneapi::atomic_accessor cells(grid_buffer, h, oneapi::relaxed_order,
                                          oneapi::device_scope);
      static_assert(std::is_same_v<decltype(cells), const counters<2>>);
      const counters<0> scalar(total_buffer, h);
      const counters<1, sycl::target::local> arrived(1, h);
      h.parallel_for(sycl::nd_range<1>(1024, 32), [=](sycl::nd_item<1> item) {
        const std::size_t own = item.get_local_id(0);
        if (own == 0) arrived[0] = 0;
        sycl::group_barrier(item.get_group());
        ++arrived[0];
        cells[{own % 2, own % 3 == 0}] += 1;
        middle[own % 2] += 2;
        sycl::group_barrier(item.get_group());
        const counters<0>::reference sum = scalar;
        if (own == 0) sum += arrived[0];
      });
    });
  }
  EXPECT_EQ(grid, (std::array{320, 192, 352, 160}));
  EXPECT_EQ(row, (std::array{0, 1024, 1024, 0}));
  EXPECT_EQ(total, 1024);
}

static_assert(sycl::known_identity_v<std::multiplies<>, std::complex<float>> == 1.0F &&
              sycl::known_identity_v<sycl::maximum<>, oneapi::bfloat16> < -3e38F &&
              !sycl::has_known_identity_v<sycl::minimum<>, std::complex<float>>);

TEST(group_algorithms, take_complex_numbers_short_floats_and_arrays) {
  sycl::queue queue;
  const auto got = on_each_item(queue, [](sycl::sub_group sg, int item) {
    using complex = std::complex<float>;
    const int lane = sg.get_local_id();
    const complex sum =
        sycl::reduce_over_group(current::this_group<1>(), complex(1, item), std::plus<complex>());
    const complex turned = sycl::exclusive_scan_over_group(sg, complex(0, 1), sycl::multiplies<>());
    const oneapi::bfloat16 most =
        sycl::exclusive_scan_over_group(sg, oneapi::bfloat16(lane), sycl::maximum<>());
    const auto pair = sycl::exclusive_scan_over_group(sg, sycl::marray(1, 2), std::plus<>());
    const auto least = sycl::reduce_over_group(sg, sycl::int2(lane, 7), sycl::minimum<>());
    const complex quarter = lane % 2 ? complex(0, 1) : complex(1);
    return std::array{sum == complex(items, items * (items - 1) * 0.5F),
                      turned == (lane % 4 < 2 ? quarter : -quarter),
                      float(most) == (lane ? float(lane - 1) : -INFINITY),
                      pair[0] == lane && pair[1] == 2 * lane, least[0] == 0 && least[1] == 7};
  });
  EXPECT_EQ(got, std::vector(items, std::array{true, true, true, true, true}));
}

} // namespace
