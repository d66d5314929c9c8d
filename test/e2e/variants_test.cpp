// Kernels for which a GPU has other forms or special instructions give what plain C++ gives, in
// launches that may take such a form and in those that must not.
#include "support/as_plain.hpp"

#include <sycl/ext/oneapi/bfloat16.hpp>
#include <sycl/ext/oneapi/dot_product.hpp>

#include <array>
#include <bit>
#include <cstdint>

namespace {

using namespace test;
using sycl::ext::oneapi::bfloat16;

/// Enough to fill the largest GPU four times.
constexpr std::size_t many = 5 << 18;

std::uint32_t scrambled(std::size_t i) {
  return std::rotl(std::uint32_t(i) * 0x9e3779b9U, 11) * 77U;
}

TEST(work_groups_that_share_a_block, each_have_their_own_ids) {
  sycl::queue queue;
  for (const std::size_t extra_groups : {0, 1, 3}) {
    constexpr std::size_t rows = 4, width = 24;
    const std::size_t groups = many / rows / width / 4 * 4 + 4 + extra_groups,
                      columns = groups * width;
    device_array<std::uint64_t> out(queue, rows * columns);
    queue.parallel_for(sycl::nd_range<2>({rows, columns}, {2, width}),
                       [to = out.data](sycl::nd_item<2> item) {
                         to[item.get_global_linear_id()] = item.get_group_linear_id() << 32 |
                                                           item.get_group_range(1) << 8 |
                                                           item.get_local_linear_id();
                       });
    expect_same(out.read(), tabulate(out.size, [&](std::size_t i) -> std::uint64_t {
                  const std::size_t y = i / columns, x = i % columns;
                  return (y / 2 * groups + x / width) << 32 | groups << 8 |
                         (y % 2 * width + x % width);
                }));
  }
}

TEST(a_kernel_that_ignores_its_groups, covers_its_launch_once_in_blocks_of_any_shape) {
  sycl::queue queue;
  for (const auto [rows, columns, height, width] : {std::array<std::size_t, 4>{1, 1024, 1, 256},
                                                    {48, 32, 16, 16},
                                                    {3, 96, 3, 32},
                                                    {2, 40960, 1, 1},
                                                    {4, 61440, 2, 3}}) {
    device_array<std::uint64_t> out(queue, std::vector<std::uint64_t>(rows * columns));
    queue.parallel_for(sycl::nd_range<2>({rows, columns}, {height, width}),
                       [to = out.data](sycl::nd_item<2> item) {
                         const auto id = [&](int axis) {
                           return item.get_group(axis) * item.get_local_range(axis) +
                                  item.get_local_id(axis);
                         };
                         const std::size_t row = item.get_group_range(1) * item.get_local_range(1);
                         to[id(0) * row + id(1)] += row << 32 | (id(0) + 1);
                       });
    expect_same(out.read(), tabulate(out.size, [&](std::size_t i) -> std::uint64_t {
                  return columns << 32 | (i / columns + 1);
                }));
  }
}

TEST(a_loop_of_loads, makes_each_round_once_however_many_there_are) {
  sycl::queue queue;
  constexpr std::size_t longest = 160;
  const std::vector<unsigned> values = tabulate(3 * longest, scrambled);
  device_array<unsigned> in(queue, values);
  const auto hash = [](const unsigned *from, int rounds, int step) {
    unsigned result = 0;
    for (int i = 0; i < rounds * step; i += step) result = result * 31 + from[i];
    return result;
  };
  for (const std::size_t items : {longest, many})
    for (const int step : {1, 3}) {
      device_array<unsigned> out(queue, items);
      queue.parallel_for(items, [=, from = in.data, to = out.data](sycl::id<1> i) {
        to[i] = hash(from, i % longest, step);
      });
      const std::vector<unsigned> expected =
          tabulate(longest, [&](std::size_t i) { return hash(values.data(), i, step); });
      expect_same(out.read(),
                  tabulate(items, [&](std::size_t i) { return expected[i % longest]; }));
    }
}

template <typename T> void expect_divisions_by_arguments(sycl::queue &queue) {
  constexpr T most = std::numeric_limits<T>::max(), least = std::numeric_limits<T>::min();
  std::vector<T> numbers{0,     1,     2,     3,    7,        64,    641,
                         T(-1), T(-2), T(-7), most, most - 1, least, least + 1};
  for (const std::uint64_t edge : {1ULL << 16, 1ULL << 31, 1ULL << 32})
    for (const int step : {-1, 0, 1}) numbers.push_back(static_cast<T>(edge + step));
  device_array<T> in(queue, numbers);
  device_array<std::array<T, 4>> out(queue, numbers.size());
  const auto divide = [](T x, T by, T factor) -> std::array<T, 4> {
    if (by == 0 || (x == least && by == T(-1))) return {};
    const auto natural = static_cast<T>(x & 0x7fffffff);
    return {x / by, x % by, natural / by, by > 0 && by < 1000 ? x / (by * factor) : 0};
  };
  for (const T by : numbers) {
    queue.parallel_for(numbers.size(), [=, from = in.data, to = out.data, factor = numbers[4]](
                                           sycl::id<1> i) { to[i] = divide(from[i], by, factor); });
    queue.wait();
    EXPECT_EQ(out.read(),
              tabulate(numbers.size(), [&](std::size_t i) { return divide(numbers[i], by, 7); }))
        << by;
  }
}

TEST(a_division_by_an_argument, is_exact_at_the_ends_of_each_type) {
  sycl::queue queue;
  expect_divisions_by_arguments<std::int32_t>(queue);
  expect_divisions_by_arguments<std::uint32_t>(queue);
  expect_divisions_by_arguments<std::int64_t>(queue);
  expect_divisions_by_arguments<std::uint64_t>(queue);
}

TEST(a_guard, keeps_out_just_the_items_that_fail_it) {
  sycl::queue queue;
  const std::vector<unsigned> values = tabulate(many, scrambled);
  for (const int count : {0, 77, int(many) - 300, int(many)}) {
    device_array<unsigned> grouped(queue, values), plain(queue, values);
    // A division cannot be done unasked.
    const auto update = [count](unsigned *data, int i) {
      if (i >= 5 && i < count) data[i] = data[i] / unsigned(count - i) + 1;
    };
    queue.parallel_for(
        sycl::nd_range<1>(many, 128),
        [=, data = grouped.data](sycl::nd_item<1> item) { update(data, item.get_global_id(0)); });
    queue.parallel_for(many, [=, data = plain.data](std::size_t i) { update(data, i); });
    std::vector<unsigned> expected = values;
    for (std::size_t i = 0; i < many; ++i) update(expected.data(), i);
    expect_same(grouped.read(), expected);
    expect_same(plain.read(), expected);
  }
}

TEST(neighbouring_accesses, are_right_at_any_alignment_of_their_pointers) {
  sycl::queue queue;
  const std::vector<unsigned> values = tabulate(4 * many + 4, scrambled);
  const device_array<unsigned> in(queue, values);
  for (const std::size_t count : {std::size_t{256}, many})
    for (const auto &[from_skip, to_skip] : {std::pair(0, 0), {1, 0}, {2, 0}, {0, 1}}) {
      device_array<unsigned> out(queue, std::vector(2 * count + 1, 0U));
      const auto fold = [](const unsigned *from, unsigned *to, std::size_t i) {
        const unsigned a = from[4 * i] - from[4 * i + 1], b = from[4 * i + 2] ^ from[4 * i + 3];
        to[2 * i] = a;
        to[2 * i + 1] = b;
      };
      queue.parallel_for(sycl::nd_range<1>(count, 64),
                         [=, from = in.data + from_skip, to = out.data + to_skip](
                             sycl::nd_item<1> item) { fold(from, to, item.get_global_id(0)); });
      std::vector<unsigned> expected(out.size);
      for (std::size_t i = 0; i < count; ++i) fold(&values[from_skip], &expected[to_skip], i);
      expect_same(out.read(), expected);
    }
}

TEST(pointers_that_may_be_distinct, are_right_however_they_overlap) {
  sycl::queue queue;
  constexpr std::size_t items = 64, rounds = 8, size = items * rounds;
  const auto add_up = [](unsigned *sums, const unsigned *terms, std::ptrdiff_t first, int count,
                         std::size_t i) {
    for (int k = 0; k < count; ++k) sums[i] += terms[first + i + k * items] * (k + 2);
  };
  const std::vector<unsigned> values = tabulate(size, scrambled);
  // The terms are another array, the sums' own, and that again as reached from its end.
  for (const int way : {0, 1, 2}) {
    device_array<unsigned> sums(queue, values), other(queue, values);
    const std::ptrdiff_t skip = way == 2 ? size : 0;
    queue.parallel_for(items, [=, to = sums.data, from = way ? sums.data + skip : other.data,
                               count = int(other.size / items)](std::size_t i) {
      add_up(to, from, -skip, count, i);
    });
    std::vector<unsigned> expected = values;
    for (std::size_t i = 0; i < items; ++i)
      add_up(expected.data(), way ? expected.data() : values.data(), 0, rounds, i);
    expect_same(sums.read(), expected);
  }
}

TEST(ids_and_divisors, keep_their_upper_bits_in_launches_that_have_any) {
  sycl::queue queue;
  constexpr std::size_t large = (std::size_t{1} << 32) + 3;
  for (const auto &[offset, divisor] :
       {std::pair<std::size_t, std::size_t>(0, 7), {large, 7}, {0, large}, {0, 1U << 31}}) {
    device_array<std::size_t> out(queue, many);
    queue.submit([&](sycl::handler &handler) {
      handler.parallel_for(sycl::range<1>(many), sycl::id<1>(offset),
                           [=, to = out.data](sycl::item<1> item) {
                             to[item[0] - item.get_offset()[0]] = item[0] / divisor;
                           });
    });
    expect_same(out.read(), tabulate(many, [&](std::size_t i) { return (i + offset) / divisor; }));
  }
}

/// Each product is made often enough for a GPU to try its other forms too.
template <typename Launch> void expect_products(Launch launch) {
  sycl::queue queue{sycl::property::queue::in_order()};
  constexpr std::size_t rows = 1031, columns = 1210, depth = 19;
  const std::vector<unsigned> a = tabulate(rows * depth, scrambled),
                              b = tabulate(depth * columns, scrambled);
  const device_array<unsigned> left(queue, a), right(queue, b);
  const auto expected = tabulate(rows * columns, [&](std::size_t i) {
    unsigned sum = 0;
    for (std::size_t k = 0; k < depth; ++k)
      sum += a[i / columns * depth + k] * b[k * columns + i % columns];
    return sum;
  });
  const bool has_variants = queue.get_backend() == sycl::backend::ext_oneapi_cuda;
  for (int round = 0; round < (has_variants ? 40 : 1); ++round) {
    device_array<unsigned> out(queue, rows * columns);
    launch(queue, left.data, right.data, out.data, rows, columns, depth);
    expect_same(out.read(), expected);
  }
}

TEST(items_that_share_their_loads, each_get_their_own_results_in_a_range) {
  expect_products([](sycl::queue &queue, const unsigned *a, const unsigned *b, unsigned *c,
                     std::size_t rows, std::size_t columns, std::size_t depth) {
    queue.parallel_for(sycl::range(rows, columns), [=](sycl::id<2> i) {
      unsigned sum = 0;
      for (std::size_t k = 0; k < depth; ++k) sum += a[i[0] * depth + k] * b[k * columns + i[1]];
      c[i[0] * columns + i[1]] = sum;
    });
  });
}

TEST(items_that_share_their_loads, each_get_their_own_results_between_barriers) {
  expect_products([](sycl::queue &queue, const unsigned *a, const unsigned *b, unsigned *c,
                     std::size_t rows, std::size_t columns, std::size_t depth) {
    queue.submit([&](sycl::handler &handler) {
      const sycl::range<2> tile(16, 16), all((rows + 15) / 16 * 16, (columns + 15) / 16 * 16);
      const sycl::local_accessor<unsigned, 2> left(tile, handler), right(tile, handler);
      handler.parallel_for(sycl::nd_range(all, tile), [=](sycl::nd_item<2> item) {
        const std::size_t row = item.get_global_id(0), column = item.get_global_id(1);
        const std::size_t y = item.get_local_id(0), x = item.get_local_id(1);
        unsigned sum = 0;
        for (std::size_t base = 0; base < depth; base += item.get_local_range(0)) {
          left[y][x] = row < rows && base + x < depth ? a[row * depth + base + x] : 0;
          right[y][x] = base + y < depth && column < columns ? b[(base + y) * columns + column] : 0;
          sycl::group_barrier(item.get_group());
          for (std::size_t k = 0; k < 16; ++k) sum += left[y][k] * right[k][x];
          sycl::group_barrier(item.get_group());
        }
        if (row < rows && column < columns) c[row * columns + column] = sum;
      });
    });
  });
}

TEST(a_signed_byte, wraps_as_an_index_between_the_items_of_a_thread) {
  sycl::queue queue;
  constexpr std::size_t rows = 4, columns = 254;
  const unsigned start = 7;
  device_array<unsigned> table(queue, tabulate(256, [](unsigned i) { return i * i; }));
  device_array<unsigned> out(queue, std::vector<unsigned>(rows * columns));
  queue
      .parallel_for(sycl::range(rows, columns),
                    [start = start, in = table.data, to = out.data](sycl::item<2> item) {
                      const int i = item[0] * item.get_range(1) + item[1];
                      to[i] = in[128 + static_cast<std::int8_t>(i + start)];
                    })
      .wait_and_throw();
  EXPECT_EQ(out.read(), tabulate(rows * columns, [](unsigned i) {
              const unsigned place = (i + start + 128) % 256;
              return place * place;
            }));
}

void add_into(int *__restrict sum, const int *__restrict terms, int count) {
  for (int k = 0; k < count; ++k) *sum += terms[k];
}

TEST(a_restricted_pointer, is_not_followed_by_a_loop_of_no_rounds) {
  sycl::queue queue;
  device_array<int> terms(queue, tabulate(8, [](int k) { return 1 << k; }));
  device_array<int> sums(queue, std::vector<int>(70, 1));
  queue.parallel_for(70, [in = terms.data, out = sums.data](std::size_t i) {
    const int count = i % 9;
    add_into(count ? out + i : nullptr, in, count);
  });
  expect_same(sums.read(), tabulate(70, [](int i) { return 1 << i % 9; }));
}

TEST(a_walking_pointer, goes_on_from_where_each_items_loop_has_left_it) {
  sycl::queue queue;
  const auto walk = [](unsigned *image, std::size_t column, int pitch) {
    unsigned *at = image + column, carried = 0;
    for (std::size_t row = 0; row < 2 + column % 7; ++row, at += pitch) *at = carried += *at;
    while (at != image + column) at -= pitch, *at ^= carried++;
  };
  std::vector<unsigned> expected = tabulate(9 * 70, scrambled);
  device_array<unsigned> image(queue, expected);
  queue.parallel_for(70, [=, data = image.data, pitch = int(image.size / 9)](std::size_t i) {
    walk(data, i, pitch);
  });
  for (std::size_t i = 0; i < 70; ++i) walk(expected.data(), i, 70);
  expect_same(image.read(), expected);
}

TEST(a_restricted_pointer, promises_nothing_about_other_calls) {
  sycl::queue queue;
  const auto twice = [](int *own, int count) {
    add_into(own, own + 1, count);
    for (int round = 0; round < count; ++round) add_into(own + 1 + round, own + round, 1);
    add_into(own, own + 1, count);
  };
  std::vector<int> expected = tabulate(64 * 12, [](int i) { return i % 23; });
  device_array<int> rows(queue, expected);
  queue.parallel_for(64, [=, data = rows.data, count = int(rows.size / 64 - 1)](std::size_t i) {
    twice(data + 12 * i, count);
  });
  for (std::size_t i = 0; i < 64; ++i) twice(&expected[12 * i], 11);
  expect_same(rows.read(), expected);
}

TEST(a_long_private_array, is_filled_and_copied_to_its_last_byte) {
  expect_as_plain(tabulate(100, scrambled), 300, [](const unsigned *in, std::size_t i) {
    std::array<std::uint8_t, 203> filled;
    filled.fill(in[0] + i);
    filled[in[i % 100] % 203] = 1;
    std::array<std::uint8_t, 203> copied = filled;
    copied[in[7] % 203] += 2;
    return filled[i % 203] + 256 * copied[(i + 100) % 203];
  });
}

TEST(a_dot_product_of_bytes, has_each_words_signedness) {
  using sycl::ext::oneapi::dot_acc;
  expect_as_plain(tabulate(1002, scrambled), 1000, [](const unsigned *in, std::size_t i) {
    const unsigned a = in[i], b = in[i + 1];
    const int c = in[i + 2];
    return std::array{dot_acc(a, b, c), dot_acc(int(a), b, c), dot_acc(a, int(b), c),
                      dot_acc(int(a), int(b), c), dot_acc(int(a), int(a), dot_acc(b, b, 0))};
  });
}

/// No result is a NaN, whose bits differ among devices.
template <typename Real> void expect_pairs_to_compute_as_plain() {
  using pair = sycl::vec<Real, 2>;
  const std::vector<pair> values = tabulate(1002, [](std::size_t i) {
    const auto number = [](std::size_t at) { return float(int(scrambled(at))) * 0x1p-28F; };
    return pair(Real(number(i)), Real(number(i + 5000) * (i % 7 ? 1.0F : 0x1p-17F)));
  });
  expect_as_plain(values, 1000, [](const pair *in, std::size_t i) {
    const pair a = in[i], b = in[i + 1];
    return std::bit_cast<std::array<std::uint32_t, 4>>(
        std::array{a + b, a - b, a * b, pair(Real(float(a[0]) * 1.25F + 0.0F), b[1] + Real(3.0F))});
  });
}

TEST(pairs_of_halves, compute_as_they_do_alone) {
  SKIP_WITHOUT(sycl::queue(), fp16);
  expect_pairs_to_compute_as_plain<sycl::half>();
}

TEST(pairs_of_bfloat16s, compute_as_they_do_alone) { expect_pairs_to_compute_as_plain<bfloat16>(); }

template <typename T> sycl::global_ptr<T> in_global(T *address) {
  return sycl::global_ptr<T>(address);
}

template <typename T> void expect_work_groups_to_copy() {
  sycl::queue queue;
  constexpr std::size_t groups = 3, each = 50;
  using bytes = std::array<std::uint8_t, sizeof(T)>;
  const std::vector<bytes> values = tabulate(2 * groups * each, [](std::size_t i) {
    bytes made;
    for (std::size_t k = 0; k < made.size(); ++k) made[k] = scrambled(i * made.size() + k) >> 9;
    return made;
  });
  const device_array<bytes> in(queue, values);
  for (const bool is_hierarchical : {false, true}) {
    device_array<bytes> out(queue, groups * each);
    queue.submit([&](sycl::handler &handler) {
      const sycl::local_accessor<T> tile(each, handler);
      const auto take_every_other = [tile, from = reinterpret_cast<T *>(in.data),
                                     to = reinterpret_cast<T *>(out.data)](sycl::group<1> group) {
        const sycl::local_ptr<T> near(&tile[0]);
        group.async_work_group_copy(near, in_global(from + 2 * each * group[0]), each, 2).wait();
        group.wait_for(group.async_work_group_copy(in_global(to + each * group[0]), near, each));
      };
      if (is_hierarchical)
        handler.parallel_for_work_group(sycl::range<1>(groups), sycl::range<1>(8),
                                        take_every_other);
      else
        handler.parallel_for(sycl::nd_range<1>(groups * 8, 8),
                             [=](sycl::nd_item<1> item) { take_every_other(item.get_group()); });
    });
    expect_same(out.read(), tabulate(out.size, [&](std::size_t i) { return values[2 * i]; }));
  }
}

TEST(a_work_groups_copy, moves_elements_of_each_width_in_either_kind_of_kernel) {
  expect_work_groups_to_copy<short>();
  expect_work_groups_to_copy<int>();
  expect_work_groups_to_copy<sycl::int2>();
  expect_work_groups_to_copy<sycl::int8>();
}

} // namespace
