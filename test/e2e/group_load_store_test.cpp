#include "support/sub_groups.hpp"

#include <sycl/ext/oneapi/experimental/group_load_store.hpp>

#include <array>
#include <iterator>

namespace {

using namespace test;
namespace block = sycl::ext::oneapi::experimental;

static_assert(SYCL_EXT_ONEAPI_GROUP_LOAD_STORE == 1);
static_assert(block::is_property_value_v<decltype(block::full_group)> &&
              block::is_property_key_v<block::contiguous_memory_key> &&
              block::data_placement<block::data_placement_enum::striped> ==
                  block::data_placement_striped);

template <typename Value, typename Properties>
constexpr bool loads = requires(sycl::group<1> g, int *from, Value value, Properties properties) {
  block::group_load(g, from, value, properties);
};
static_assert(loads<float, block::empty_properties_t> && !loads<int *, block::empty_properties_t> &&
              !loads<float, int>);

std::vector<int> counting(int count) {
  return tabulate(count, [](int i) { return i; });
}

TEST(a_work_group, transposes_a_block_in_place) {
  sycl::queue queue;
  device_array<int> values(queue, counting(2 * items * 3));
  queue.parallel_for(sycl::nd_range<2>({8, 19}, {4, 19}), [all =
                                                               values.data](sycl::nd_item<2> item) {
    const sycl::group<2> g = item.get_group();
    int *const own = all + g.get_group_linear_id() * items * 3;
    int held[3];
    block::group_load(g, own, sycl::span(held), block::properties{block::data_placement_striped});
    block::group_store(g, sycl::span(held), own,
                       block::properties{block::data_placement_blocked, block::contiguous_memory,
                                         block::full_group, block::alignment<16>});
  });
  EXPECT_EQ(values.read(), tabulate(values.size, [](int i) {
              const int within = i % (items * 3);
              return i - within + within / 3 + within % 3 * items;
            }));
}

TEST(a_work_group, converts_vectors_and_scalars_through_any_iterator) {
  sycl::queue queue;
  device_array<int> in(queue, counting(items * 4));
  device_array<float> vectors(queue, items * 4), scalars(queue, items);
  queue.submit([&](sycl::handler &h) {
    const sycl::local_accessor<short> local(items, h);
    h.parallel_for(sycl::nd_range<1>(items, items), [=, from = in.data, wide = vectors.data,
                                                     narrow = scalars.data](sycl::nd_item<1> item) {
      const sycl::group<1> g = item.get_group();
      sycl::float4 four;
      block::group_load(g, static_cast<const int *>(from), four,
                        block::properties{block::alignment<16>});
      block::group_store(g, four, sycl::raw_global_ptr<float>(wide),
                         block::properties{block::data_placement_striped});

      block::group_store(g, int(item.get_local_id(0)), local.begin());
      long one = 0;
      block::group_load(g, std::reverse_iterator(local.end()), one);
      block::group_store(g, one, narrow);
    });
  });
  EXPECT_EQ(vectors.read(),
            tabulate(items * 4, [](int i) { return float(int(i % items * 4 + i / items)); }));
  EXPECT_EQ(scalars.read(), tabulate(items, [](int i) { return float(items - 1 - i); }));
}

TEST(a_sub_group, has_stripes_of_its_own_size_and_in_the_old_members_of_its_full_width) {
  sycl::queue queue;
  constexpr int room = 256;
  device_array<int> in(queue, counting(room)), copies(queue, 3 * room);
  device_array<std::array<int, 7>> out(queue, items);
  queue.parallel_for(sycl::nd_range<1>(items, items), [from = in.data, copy = copies.data,
                                                       to = out.data](sycl::nd_item<1> item) {
    const sycl::sub_group sg = item.get_sub_group();
    const int width = sg.get_max_local_range()[0], first = sg.get_group_linear_id() * width;
    const sycl::raw_global_ptr<const int> source(from + 2 * first);
    sycl::int2 striped;
    block::group_load(sg, source, striped, block::properties{block::data_placement_striped});
    const sycl::int2 old = sg.load<2>(source);
    to[item.get_local_id(0)] = {width,  striped[0],      striped[1],   old[0],
                                old[1], sg.load(source), sg.load(from)};

    sg.store(sycl::global_ptr<int>(copy + 2 * first), old);
    sg.store(sycl::global_ptr<int>(copy + room + first), old[0]);
    sg.store(copy + 2 * room + first, old[1]);
  });
  const auto got = out.read();
  std::vector<int> stored(copies.size);
  for (int item = 0; item < items; ++item) {
    const int width = got[item][0], lane = item % width, first = item - lane;
    const int size = std::min(width, items - first), own = 2 * first + lane;
    EXPECT_EQ(got[item], (std::array{width, own, own + size, own, own + width, own, lane}));
    stored[own] = stored[room + item] = own;
    stored[own + width] = stored[2 * room + item] = own + width;
  }
  EXPECT_EQ(copies.read(), stored);
}

} // namespace
