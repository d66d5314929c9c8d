#include "support/checks.hpp"

#include <array>
#include <cmath>
#include <complex>

namespace {

using namespace test;

template <int D> void expect_each_item_once(const sycl::range<D> &size) {
  sycl::queue queue;
  device_array<std::size_t> seen(queue, size.size() + 64);
  queue.parallel_for(size, [out = seen.data](sycl::item<D> item) {
    out[item.get_linear_id()] += item.get_linear_id() + 1;
  });
  EXPECT_EQ(seen.read(),
            tabulate(seen.size, [&](std::size_t i) { return i < size.size() ? i + 1 : 0; }));
}

TEST(a_range, of_any_shape_runs_each_item_once) {
  for (const std::size_t size : {0, 1, 2, 15, 16, 17, 1000, 1500007})
    expect_each_item_once(sycl::range(size));
  for (const sycl::range<2> size :
       {sycl::range(0, 5), {3, 17}, {300000, 1}, {1, 70001}, {70001, 5}, {1100, 2050}})
    expect_each_item_once(size);
  for (const sycl::range<3> size :
       {sycl::range(2, 3, 5), {70001, 1, 1}, {1, 70001, 2}, {65, 33, 17}})
    expect_each_item_once(size);
}

TEST(a_range, with_an_offset_starts_there) {
  sycl::queue queue;
  device_array<int> seen(queue, 40 * 40);
  queue.submit([&](sycl::handler &h) {
    h.parallel_for(sycl::range(5, 20), sycl::id(7, 3),
                   [out = seen.data](sycl::id<2> i) { out[i[0] * 40 + i[1]] = 1; });
  });
  EXPECT_EQ(seen.read(),
            tabulate(1600, [](std::size_t i) { return int(i / 40 - 7 < 5 && i % 40 - 3 < 20); }));
}

TEST(a_range, of_more_than_four_billion_items_has_whole_ids) {
  sycl::queue queue;
  device_array<std::size_t> last(queue, 1);
  constexpr std::size_t count = (std::size_t{1} << 32) + 5;
  queue.parallel_for(count, [out = last.data](sycl::id<1> i) {
    if (i == count - 1) *out = i;
  });
  EXPECT_EQ(last.read()[0], count - 1);
}

TEST(an_index, that_wraps_or_splits_between_neighbours_reaches_the_right_element) {
  sycl::queue queue;
  constexpr int count = 700;
  device_array<int> in(queue, tabulate(count, [](int i) { return i * i; })), out(queue, count);
  const auto gather = [](const int *from, unsigned i, unsigned width) {
    return (i > 0 ? from[i - 1] : 0) + from[static_cast<unsigned char>(i + 250)] + from[i / width] +
           from[i % width] + from[(i + 3) & 31] + from[i / 4 * 3] + from[count - 1 - i];
  };
  const std::vector<int> values = in.read();
  for (const unsigned width : {1, 7, 16, 50}) {
    queue.parallel_for(count, [=, from = in.data, to = out.data](sycl::id<1> i) {
      to[i] = gather(from, i[0], width);
    });
    EXPECT_EQ(out.read(),
              tabulate(count, [&](unsigned i) { return gather(values.data(), i, width); }));
  }
}

struct functor {
  std::array<short, 3000> table;
  int *out;
  void operator()(sycl::id<1> i) const { out[i] = table[i * 29 % table.size()]; }
};

TEST(a_function_object, may_be_larger_than_a_kernels_parameters) {
  sycl::queue queue;
  device_array<int> out(queue, 200);
  functor kernel{{}, out.data};
  for (std::size_t i = 0; i < kernel.table.size(); ++i) kernel.table[i] = i;
  queue.parallel_for(out.size, kernel);
  EXPECT_EQ(out.read(), tabulate(200, [](int i) { return i * 29 % 3000; }));
}

struct node {
  int value;
  const node *next;
};

TEST(a_kernel, follows_pointers_that_it_loads) {
  sycl::queue queue;
  device_array<node> first(queue, 1), rest(queue, 2);
  device_array<int> sum(queue, 1);
  const node nodes[] = {{1, rest.data}, {20, rest.data + 1}, {300, nullptr}};
  queue.copy(nodes, first.data, 1).wait();
  queue.copy(nodes + 1, rest.data, 2).wait();
  queue.single_task<class walk>([head = first.data, out = sum.data] {
    for (const node *at = head; at; at = at->next) *out += at->value;
  });
  EXPECT_EQ(sum.read()[0], 321);
}

constexpr float weights[] = {0.5F, 1.5F, 2.5F, 3.5F, 4.5F};

[[gnu::noinline]] float weigh(const float *values, int count) {
  float sum = 0;
  for (int i = 0; i < count; ++i) sum += values[i] * weights[i % 5];
  return sum;
}

TEST(a_kernel, has_private_arrays_constant_tables_and_calls) {
  sycl::queue queue;
  device_array<float> out(queue, 100);
  const auto compute = [](int i) {
    float own[40] = {};
    for (int step = 0; step <= i; ++step) own[step * 7 % 40] += step;
    int counts[64] = {};
    for (int step = 0; step < 100; ++step) ++counts[(step * i) % 64];
    return weigh(own, i % 40) + counts[i % 64];
  };
  queue.parallel_for(out.size, [=, to = out.data](sycl::id<1> i) { to[i] = compute(i); });
  EXPECT_EQ(out.read(), tabulate(100, compute));
}

[[gnu::noinline]] std::pair<long, float> halves(int i) { return {i / 2, i * 0.5F}; }

TEST(a_kernel, has_structures_as_values_and_tables_of_strings) {
  sycl::queue queue;
  device_array<float> out(queue, 40);
  const auto compute = [](int i) {
    static constexpr const char *names[] = {"one", "three", "eleven"};
    const auto [whole, exact] = i % 3 ? halves(i) : halves(100 - i);
    return whole + exact + std::string_view(names[i % 3]).size();
  };
  queue.parallel_for(out.size, [=, to = out.data](sycl::id<1> i) { to[i] = compute(i); });
  EXPECT_EQ(out.read(), tabulate(40, compute));
}

TEST(a_kernel, may_use_the_standard_librarys_math) {
  sycl::queue queue;
  device_array<float> out(queue, 50);
  const auto compute = [](int i) {
    const std::complex<float> z(0.1F * i, 1);
    return std::abs(z * z / std::exp(z)) + std::fmod(i * 1.5F, 4.0F) + std::max(i, 20);
  };
  queue.parallel_for(out.size, [=, to = out.data](sycl::id<1> i) { to[i] = compute(i); });
  const std::vector<float> values = out.read();
  for (int i = 0; i < 50; ++i) EXPECT_NEAR(values[i], compute(i), 1e-4);
}

constexpr sycl::specialization_id<int> factor(3);

TEST(a_specialization_constant, has_its_default_or_the_handlers_value) {
  sycl::queue queue{sycl::property::queue::in_order()};
  device_array<int> out(queue, 2);
  for (const int index : {0, 1})
    queue.submit([&](sycl::handler &h) {
      if (index) h.set_specialization_constant<factor>(8);
      h.single_task([to = out.data + index](sycl::kernel_handler k) {
        *to = k.get_specialization_constant<factor>();
      });
    });
  EXPECT_EQ(out.read(), (std::vector{3, 8}));
}

TEST(an_id, wraps_as_an_int_within_a_work_group) {
  sycl::queue queue;
  device_array<std::int64_t> out(queue, 24);
  for (const std::size_t first : {std::size_t{5}, (std::size_t{1} << 31) - 5}) {
    queue.parallel_for(sycl::nd_range<1>(24, 12, first), [to = out.data](sycl::nd_item<1> item) {
      to[item.get_group(0) * 12 + item.get_local_id(0)] = static_cast<int>(item.get_global_id(0));
    });
    EXPECT_EQ(out.read(), tabulate(24, [&](std::size_t i) -> std::int64_t {
                return static_cast<int>(first + i);
              }));
  }
}

TEST(a_sub_group, follows_the_linear_id_from_row_to_row) {
  sycl::queue queue;
  device_array<int> out(queue, 2 * 3 * 5 * 3);
  queue.parallel_for(
      sycl::nd_range<3>({2, 3, 15}, {2, 3, 5}), [to = out.data](sycl::nd_item<3> item) {
        const sycl::sub_group own = item.get_sub_group();
        to[item.get_global_linear_id()] =
            own.get_group_linear_id() * own.get_max_local_range()[0] + own.get_local_linear_id() ==
            item.get_local_linear_id();
      });
  EXPECT_EQ(out.read(), std::vector(out.size, 1));
}

TEST(a_short_kernel, with_branches_touches_only_what_its_branches_do) {
  sycl::queue queue;
  const std::size_t count = (1 << 21) + 5;
  device_array<int> in(queue, tabulate(count, [](int i) { return i; })), out(queue, count);
  queue.parallel_for(
      count, [from = in.data, to = out.data, nowhere = static_cast<int *>(nullptr)](std::size_t i) {
        if (from[i] < 0)
          *nowhere = nowhere[1];
        else if (i % 3 == 1)
          to[i] = from[i - 1] + 7;
        else if (i % 3 == 2)
          to[i] = -from[i];
      });
  EXPECT_TRUE(out.read() == tabulate(count, [](int i) {
                return i % 3 == 1 ? i + 6 : i % 3 == 2 ? -i : 0;
              }));
}

} // namespace
