#include "support/sub_groups.hpp"

#include <sycl/ext/oneapi/experimental/non_uniform_groups.hpp>

#include <array>
#include <bit>
#include <numeric>

namespace {

using namespace test;
namespace parts = sycl::ext::oneapi::experimental;

static_assert(SYCL_EXT_ONEAPI_NON_UNIFORM_GROUPS == 1 && SYCL_EXT_ONEAPI_TANGLE == 1);

template <typename... Groups>
constexpr bool are_parts =
    ((sycl::is_group_v<Groups> && parts::is_user_constructed_group_v<Groups> &&
      !parts::is_fixed_topology_group_v<Groups>) &&
     ...);
static_assert(are_parts<parts::ballot_group<sycl::sub_group>, parts::tangle_group<sycl::sub_group>,
                        parts::fixed_size_group<2, sycl::sub_group>, parts::opportunistic_group>);
static_assert(parts::is_fixed_topology_group_v<sycl::group<2>> &&
              parts::is_fixed_topology_group_v<sycl::sub_group> &&
              !parts::is_fixed_topology_group_v<int> &&
              !parts::is_user_constructed_group_v<sycl::sub_group>);

static_assert(parts::is_fixed_topology_group_v<parts::root_group<2>> &&
              !parts::is_user_constructed_group_v<parts::root_group<2>>);

/// Whether a group can be divided into fragments, into chunks of `Size`, and into a tangle.
template <typename Group, std::size_t Size = 2> constexpr std::array<bool, 3> divisions() {
  constexpr std::array now{requires(Group g) { parts::binary_partition(g, true); },
                           requires(Group g) { parts::chunked_partition<Size>(g); },
                           requires(Group g) { parts::entangle(g); }};
  static_assert(now == std::array{requires(Group g) { parts::get_ballot_group(g, true); },
                                  requires(Group g) { parts::get_fixed_size_group<Size>(g); },
                                  requires(Group g) { parts::get_tangle_group(g); }});
  return now;
}

TEST(a_group, is_divided_only_in_the_ways_that_suit_its_kind) {
  using sycl::sub_group;
  EXPECT_EQ(divisions<sub_group>(), (std::array{true, true, true}));
  EXPECT_EQ((divisions<sub_group, 3>()), (std::array{true, false, true}));
  EXPECT_EQ((divisions<sub_group, 0>()), (std::array{true, false, true}));
  EXPECT_EQ(divisions<parts::fragment<sub_group>>(), (std::array{true, false, false}));
  EXPECT_EQ(divisions<parts::opportunistic_group>(), (std::array{true, false, false}));
  EXPECT_EQ((divisions<parts::chunk<4, sub_group>>()), (std::array{false, true, false}));
  EXPECT_EQ(divisions<parts::tangle<sub_group>>(), (std::array{false, false, false}));
  EXPECT_EQ(divisions<sycl::group<1>>(), (std::array{false, false, false}));
}

bool has_width(const sycl::queue &queue, std::size_t width) {
  // NVIDIA's OpenCL fails a kernel in which only part of a warp comes to a collective.
  if (queue.get_backend() == sycl::backend::opencl && queue.get_device().is_gpu()) return false;
  return std::ranges::count(queue.get_device().get_info<sycl::info::device::sub_group_sizes>(),
                            width);
}
#define SKIP_WITHOUT_WIDTH(queue, width)                                                           \
  if (!has_width(queue, width)) GTEST_SKIP() << "the device has no parts of sub-groups of " #width

/// What a work-item sees of its part. Every field is an int.
struct view {
  int width, part, parts, index, size, leader;
  int last, next, before, partner, mirrored, any, all, none, sum, sum_before, least_so_far;
  int joint_sum, joint_any, joint_sum_before, joint_sum_so_far;

  auto fields() const { return std::bit_cast<std::array<int, 21>>(*this); }
};

int value_of(int item) { return item * 37 % 101; }

/// Has the elements 0, 1, 2 and so on for the joint algorithms, and room for each part's results.
struct joint_memory {
  static constexpr int length = 40;
  explicit joint_memory(const sycl::queue &queue)
      : all(queue, tabulate(length * (items + 1), [](int i) { return i; })) {}
  device_array<int> all;
};

/// Parts read ranges of different lengths, so that their loops end at different times.
int joint_length(int first_item) { return joint_memory::length - first_item % 7 * 5; }

template <typename Group> view look(sycl::sub_group sg, Group g, int item, int *memory) {
  const int x = value_of(item), index = g.get_local_id(), size = g.get_local_range()[0];
  const auto if_within = [&](int other, int value) {
    return other >= 0 && other < size ? value : -1;
  };
  const int first = sycl::group_broadcast(g, item), length = joint_length(first);
  int *const results = memory + (first + 1) * joint_memory::length;
  sycl::joint_exclusive_scan(g, memory, memory + length, results, sycl::plus<>());
  const int sum_before = results[length - 1];
  sycl::group_barrier(g);
  sycl::joint_inclusive_scan(g, memory, memory + length, results, sycl::plus<>());
  return {width_of(sg),
          int(g.get_group_id()),
          int(g.get_group_range()[0]),
          index,
          size,
          g.leader(),
          sycl::group_broadcast(g, x, size - 1),
          if_within(index + 1, sycl::shift_group_left(g, x)),
          if_within(index - 2, sycl::shift_group_right(g, x, 2)),
          if_within(index ^ 1, sycl::permute_group_by_xor(g, x, 1)),
          sycl::select_from_group(g, x, size - 1 - index),
          sycl::any_of_group(g, x > 90),
          sycl::all_of_group(g, x > 10),
          sycl::none_of_group(g, x < 20),
          sycl::reduce_over_group(g, x, sycl::plus<>()),
          sycl::exclusive_scan_over_group(g, x, sycl::plus<>()),
          sycl::inclusive_scan_over_group(g, x, sycl::minimum<>()),
          sycl::joint_reduce(g, memory, memory + length, sycl::plus<>()),
          sycl::joint_any_of(g, memory, memory + length, [](int e) { return e == 27; }),
          sum_before,
          results[length - 1]};
}

/// Those items of a sub-group are in one part whose `key` is equal. `place(item, width)` gives the
/// number of that part, and how many there are.
template <typename Key, typename Place>
void expect_parts(const std::vector<view> &got, Key key, Place place) {
  const int width = got[0].width;
  for (int item = 0; item < items; ++item) {
    std::vector<int> values;
    int index = 0, first = -1;
    for (int other = 0; other < items; ++other) {
      if (other / width != item / width || key(other) != key(item)) continue;
      if (first < 0) first = other;
      index += other < item;
      values.push_back(value_of(other));
    }
    const int size = values.size(), n = joint_length(first);
    const auto at = [&](int i) { return i >= 0 && i < size ? values[i] : -1; };
    const auto [least, most] = std::ranges::minmax(values);
    const auto [part, parts] = place(item, width);
    const view wanted{width,
                      part,
                      parts,
                      index,
                      size,
                      index == 0,
                      values.back(),
                      at(index + 1),
                      at(index - 2),
                      at(index ^ 1),
                      at(size - 1 - index),
                      most > 90,
                      least > 10,
                      least >= 20,
                      std::reduce(values.begin(), values.end()),
                      std::reduce(values.begin(), values.begin() + index),
                      *std::min_element(values.begin(), values.begin() + index + 1),
                      n * (n - 1) / 2,
                      n > 27,
                      (n - 1) * (n - 2) / 2,
                      n * (n - 1) / 2};
    ASSERT_EQ(got[item].fields(), wanted.fields()) << "in work-item " << item;
  }
}

TEST(fragments, of_fragments_keep_apart_at_one_call) {
  sycl::queue queue;
  joint_memory memory(queue);
  const auto got = on_each_item(queue, [at = memory.all.data](sycl::sub_group sg, int item) {
    const auto outer = parts::get_ballot_group(sg, item % 3 == 0);
    return look(sg, parts::binary_partition(outer, item % 5 < 2), item, at);
  });
  expect_parts(
      got, [](int item) { return std::pair(item % 3 == 0, item % 5 < 2); },
      [](int item, int) { return std::pair<int, int>(item % 5 < 2, 2); });
}

TEST(a_tangle, has_the_lanes_of_its_round_of_a_loop) {
  sycl::queue queue;
  joint_memory memory(queue);
  const auto got = on_each_item(queue, [at = memory.all.data](sycl::sub_group sg, int item) {
    view seen{};
    for (int round = 0; round < 3; ++round)
      if (item % 3 == round) seen = look(sg, parts::get_tangle_group(sg), item, at);
    return seen;
  });
  expect_parts(got, [](int item) { return item % 3; }, [](int, int) { return std::pair(0, 1); });
}

TEST(chunks, are_runs_of_neighbours) {
  sycl::queue queue;
  SKIP_WITHOUT_WIDTH(queue, 32);
  joint_memory memory(queue);
  const auto got = on_each_item<32>(queue, [at = memory.all.data](sycl::sub_group sg, int item) {
    return look(sg, parts::get_fixed_size_group<4>(sg), item, at);
  });
  expect_parts(
      got, [](int item) { return item / 4; },
      [](int item, int width) {
        return std::pair(item % width / 4, std::min(width, items - item / width * width) / 4);
      });
}

TEST(a_chunk, is_divided_again_and_becomes_a_fragment) {
  sycl::queue queue;
  SKIP_WITHOUT_WIDTH(queue, 32);
  const auto got = on_each_item<32>(queue, [](sycl::sub_group sg, int item) {
    const auto four = parts::chunked_partition<4>(sg);
    const auto two = parts::chunked_partition<2>(four);
    const parts::fragment<sycl::sub_group> same = four;
    return std::array{int(two.get_group_linear_id()), int(two.get_group_linear_range()),
                      sycl::reduce_over_group(two, item, sycl::plus<>()),
                      sycl::reduce_over_group(same, item, sycl::plus<>())};
  });
  EXPECT_EQ(got, tabulate(items, [](int i) {
              return std::array{i % 4 / 2, 2, i / 2 * 4 + 1, i / 4 * 16 + 6};
            }));
}

TEST(a_chunk, that_is_wider_than_the_sub_group_is_an_error) {
  error_log log;
  sycl::queue queue(log.handler());
  testing::internal::CaptureStderr();
  on_each_item(queue, [](sycl::sub_group sg, int) {
    return parts::chunked_partition<128>(sg).get_local_linear_id();
  });
  testing::internal::GetCapturedStderr();
  EXPECT_EQ(log.codes, std::vector{sycl::errc::kernel});
}

TEST(an_opportunistic_group, takes_numbers_with_one_atomic_operation) {
  sycl::queue queue;
  device_array<int> counter(queue, 1);
  auto got = on_each_item(queue, [count = counter.data](sycl::sub_group, int item) {
    const auto take = [&](auto g) {
      const sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope_device> next(
          *count);
      const int first = g.leader() ? next.fetch_add(g.get_local_linear_range()) : 0;
      return sycl::group_broadcast(g, first) + int(g.get_local_linear_id());
    };
    if (item % 3 == 0) return take(parts::this_kernel::get_opportunistic_group());
    return take(parts::this_work_item::get_opportunistic_group());
  });
  std::ranges::sort(got);
  EXPECT_EQ(got, tabulate(items, [](int i) { return i; }));
}

} // namespace
