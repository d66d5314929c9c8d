// Kernels that a driver or LLVM's back end gets wrong unless Spoke steers it past the fault.
#include "support/as_plain.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <climits>
#include <cmath>

namespace {

using namespace test;

const std::vector<unsigned> squares = tabulate(300, [](unsigned i) { return i * i; });

/// Each work-item runs `work` on a row of its own, with a barrier and without.
template <typename T, typename Work>
void expect_rows_as_in_plain_code(const char *name, Work work) {
  constexpr int rows = 9, columns = 200, count = 90;
  sycl::queue queue;
  const std::vector<T> given = tabulate(rows * columns, [](int i) { return T(i % 7); });
  std::vector<T> wanted = given;
  for (int row = 0; row < rows; ++row) work(&wanted[row * columns], count);
  device_array<T> alone(queue, given), in_group(queue, given);
  queue.parallel_for(
      rows, [=, n = +count, at = alone.data](std::size_t row) { work(at + row * columns, n); });
  queue.parallel_for(sycl::nd_range<1>(rows, rows),
                     [=, n = +count, at = in_group.data](sycl::nd_item<1> item) {
                       sycl::group_barrier(item.get_group());
                       work(at + item.get_global_id(0) * columns, n);
                     });
  queue.wait();
  EXPECT_EQ(alone.read(), wanted) << name;
  EXPECT_EQ(in_group.read(), wanted) << name;
}

TEST(a_loop, reads_what_it_stored_some_rounds_before) {
  expect_rows_as_in_plain_code<int>("ahead", [](int *row, int n) {
    for (int k = 0; k < n; ++k) row[k + 2] = row[k] + k;
  });
  expect_rows_as_in_plain_code<std::uint8_t>("bytes", [](std::uint8_t *row, std::size_t n) {
    for (std::size_t k = 16; k < n; ++k) row[k] += row[k - 16];
  });
  expect_rows_as_in_plain_code<float>("backwards", [](float *row, int n) {
    for (int k = n; k >= 4; --k) row[k - 4] += row[k];
  });
  expect_rows_as_in_plain_code<int>("unsigned", [](int *row, unsigned n) {
    for (unsigned k = 4; k < n; ++k) row[k] += row[k - 4];
    for (unsigned k = 0; k < n % 100; ++k) row[k + 2] = row[k] + 1;
  });
  expect_rows_as_in_plain_code<int>("two stores", [](int *row, int n) {
    for (int k = 0; k < n; ++k) row[k] = k, row[k + 2] = -k;
  });
  expect_rows_as_in_plain_code<int>("private", [](int *row, int n) {
    int own[100] = {};
    for (int k = 0; k < n; ++k) own[k + 4] = own[k] + row[k];
    std::copy_n(own, n, row);
  });
  expect_rows_as_in_plain_code<int>("a step of 0", [](int *row, int n) {
    for (int k = 0, step = n / 100; k < n; ++k) row[k * step] += k;
  });
}

TEST(a_loop, leaves_the_values_of_its_last_round) {
  expect_rows_as_in_plain_code<int>("the counter", [](int *row, int n) {
    int last = 7;
    for (int k = 0; k < n % 20; ++k) row[k] = k, last = k;
    row[n] = last;
  });
  expect_rows_as_in_plain_code<unsigned>("a sum on its way", [](unsigned *row, int n) {
    unsigned sum = 1, last = 7;
    for (unsigned k = 0; k <= n % 20U; k += 1 + row[0] % 4) {
      last = sum + row[k];
      if (row[0] & 1) sum += k * k;
    }
    row[n] = sum + last * 3;
  });
  expect_as_plain(squares, 64, [n = squares[3]](const unsigned *in, std::size_t i) {
    const unsigned given = in[i];
    unsigned last = 7;
    bool is_odd = true;
    for (unsigned k = 0; k < n; k += 1 + given % 4) {
      if (given & 1) last = in[39 - k];
      is_odd &= static_cast<bool>(given & 1);
    }
    return last * 3 + is_odd;
  });
}

TEST(a_variable, that_a_loop_sets_under_one_condition_is_each_items_own) {
  expect_as_plain(squares, squares.size(), [](const unsigned *in, std::size_t i) {
    unsigned chosen = 77, total = 1;
    for (unsigned round = 0; round < in[2]; ++round) {
      total = total * 31 + 1;
      if (in[i] % 3 == 0) chosen = 1;
    }
    return total + chosen;
  });
}

TEST(a_variable, that_only_the_other_way_takes_from_the_id_is_each_items_own) {
  expect_as_plain(squares, 32, [rounds = squares[2]](const unsigned *, std::size_t i) {
    std::uint64_t total = 1;
    float real = 1;
    for (unsigned left = rounds % 6; left-- > 0;)
      if (const auto low = static_cast<std::uint8_t>(i))
        real = sycl::fmin(sycl::fmax(real * static_cast<float>(low) + 1, -256.F), 256.F);
      else
        total = total * 31 + (real < 0);
    return total;
  });
}

TEST(a_private_structure, is_cleared_only_by_the_items_whose_loop_does_that) {
  struct record {
    std::uint64_t key;
    std::uint16_t parts[3];
    std::uint32_t count;
  };
  expect_as_plain(squares, 64, [rounds = squares[2]](const unsigned *in, std::size_t i) {
    record own = {1, {1, 1, 3}, 1};
    for (unsigned k = 0; k < rounds; ++k)
      if (i + rounds <= 20) own = record{};
    return own.key + own.parts[in[i] % 3] + own.count;
  });
}

TEST(a_private_array, of_fixed_numbers_has_those_of_its_latest_stores) {
  expect_as_plain(squares, squares.size(), [](const unsigned *in, std::size_t i) {
    float ramp[40][5];
    for (int row = 0, count = 7; row < 40; ++row, count += 3)
      for (int column = 0; column < 5; ++column) ramp[row][column] = float(count - column) / 4;
    return ramp[in[i] % 40][i % 5];
  });
  expect_as_plain(squares, squares.size(), [](const unsigned *in, std::size_t i) {
    int twice[200];
    for (int k = 0; k < 200; ++k) twice[k] = k * k;
    const int first = twice[in[i] % 200];
    for (int k = 0; k < 100; ++k) twice[k] = -k;
    return first + twice[i % 200];
  });
}

template <typename Signed> void expect_sign_of_negation() {
  using bits = std::make_unsigned_t<Signed>;
  constexpr int width = 8 * sizeof(Signed);
  expect_as_plain(squares, squares.size(), [](const unsigned *in, std::size_t i) {
    const bits high = bits(in[i] + i) << (width - 2);
    return std::int64_t{Signed(bits(0 - high)) >> (width - 1)};
  });
}

TEST(the_lowest_integer, keeps_its_sign_when_it_is_negated_as_bits) {
  expect_sign_of_negation<std::int8_t>();
  expect_sign_of_negation<std::int16_t>();
  expect_sign_of_negation<std::int32_t>();
  expect_sign_of_negation<std::int64_t>();
}

/// Each of the first `count` items of a group takes one way in all rounds of a loop.
template <bool has_barrier, unsigned count, typename Way> void expect_own_ways(Way is_loading) {
  const auto total_of = [=](const unsigned *in, std::size_t item, std::size_t rounds) {
    unsigned total = 0;
    for (unsigned k = 0; k < rounds; ++k) total = total * 31 + (is_loading(item) ? in[k] : 1);
    return total;
  };
  sycl::queue queue;
  device_array<unsigned> table(queue, squares), totals(queue, std::vector<unsigned>(80));
  queue.parallel_for(sycl::nd_range<1>(80, 16), [=, in = table.data, out = totals.data](auto item) {
    if (has_barrier) sycl::group_barrier(item.get_group());
    if (const std::size_t own = item.get_local_id(0); own < count)
      out[item.get_global_id(0)] = total_of(in, own, item.get_group(0));
  });
  expect_same(totals.read(), tabulate(80, [&](unsigned i) {
                return i % 16 < count ? total_of(squares.data(), i % 16, i / 16) : 0;
              }));
}

TEST(a_loop, keeps_the_items_apart_that_take_one_way_in_all_of_its_rounds) {
  expect_own_ways<false, 16>([](std::size_t item) { return item & 2; });
  expect_own_ways<false, 16>([](std::size_t item) { return item != 0; });
  expect_own_ways<true, 6>([](std::size_t item) { return item & 1; });
  expect_own_ways<true, 2>([](std::size_t item) { return item == 1; });
}

TEST(a_private_table_of_pointers, is_left_alone_by_items_that_skip_it) {
  for (const unsigned first : {0U, 200U, 1000U})
    expect_as_plain(squares, 256, [=](const unsigned *, std::size_t i) {
      if (i < first) return 0U;
      unsigned a = 2, b = 9, c = first, *const all[] = {&a, &b, &c};
      *all[first % 3] = 1;
      return a + 3 * b + 5 * c;
    });
}

TEST(an_id, is_rounded_and_wraps_in_each_item_by_itself) {
  const std::vector<std::size_t> starts{(1UL << 28) + 3, (1UL << 32) - 7, (1UL << 31) - 9};
  for (const std::size_t start : starts) {
    expect_as_plain(squares, 256, [=](const unsigned *, std::size_t i) {
      return static_cast<float>(static_cast<unsigned>(start + i));
    });
    expect_as_plain(squares, 256, [=](const unsigned *in, std::size_t i) {
      return std::int64_t{in[i]} + static_cast<int>(-(start + i));
    });
    expect_as_plain(squares, 256, [=](const unsigned *, std::size_t i) {
      return std::int64_t{31} + static_cast<int>(start + i);
    });
  }
  sycl::queue queue;
  device_array<std::int64_t> sums(queue, 64);
  const auto wrapped = [](unsigned id) {
    return std::int64_t{31} + static_cast<int>(id + INT_MAX);
  };
  queue.parallel_for(sycl::nd_range<1>(64, 32), [=, out = sums.data](sycl::nd_item<1> item) {
    out[item.get_global_id(0)] = wrapped(item.get_local_id(0));
  });
  expect_same(sums.read(), tabulate(64, [&](unsigned i) { return wrapped(i % 32); }));
}

TEST(a_multiple_of_an_id, grows_from_the_first_item_to_the_last) {
  expect_as_plain(squares, 256, [](const unsigned *, std::size_t i) {
    const unsigned tripled = static_cast<unsigned>(i) * 3;
    return (tripled >> 2) + tripled + (i - 35);
  });
  expect_as_plain(squares, 256, [](const unsigned *in, std::size_t i) {
    const int tripled = static_cast<int>(i) * 3;
    return in[tripled % 300] + tripled + (i - 35);
  });
}

TEST(a_byte_of_an_id, wraps_before_it_is_compared) {
  sycl::queue queue;
  device_array<std::uint64_t> out(queue, 256);
  const std::uint32_t bound = out.size - 1, divisor = 11;
  const auto number = [=, by = divisor * (bound & 1)](int i, std::uint32_t local) {
    const std::uint32_t doubled = local * 2;
    return (by ? i % -std::uint64_t{by} * 31 : 7) +
           (std::int8_t(doubled) > std::int8_t(bound) ? 1 : std::uint64_t{doubled});
  };
  queue.parallel_for(sycl::nd_range<1>(256, 128), [=, to = out.data](sycl::nd_item<1> item) {
    const int i = item.get_global_id(0);
    to[i] = number(i, item.get_local_id(0));
  });
  EXPECT_EQ(out.read(), tabulate(256, [&](int i) { return number(i, i % 128); }));
}

TEST(a_power_of_two, that_is_cut_down_to_zero_converts_to_zero) {
  sycl::queue queue;
  device_array<float> out(queue, 20), alone(queue, std::vector<float>{9});
  const auto scaled = [](unsigned count) { return float(std::uint8_t(1U << count % 16)) / 8; };
  queue.parallel_for(sycl::nd_range<1>(20, 20), [=, to = out.data](sycl::nd_item<1> item) {
    to[item.get_global_id(0)] = scaled(item.get_global_id(0));
  });
  queue.single_task([=, place = alone.data] { *place = scaled(static_cast<unsigned>(*place)); });
  EXPECT_EQ(out.read(),
            tabulate(20, [](int i) { return i % 16 < 8 ? std::ldexp(1.0F, i % 16 - 3) : 0; }));
  EXPECT_EQ(alone.read()[0], 0);
}

TEST(an_id, wraps_when_a_variable_shifts_it) {
  sycl::queue queue;
  device_array<std::uint64_t> out(queue, 200);
  const auto real = [count = unsigned(out.size) - 170](std::size_t i) {
    const std::int64_t shifted = std::uint32_t(i) << count % 32;
    return std::uint64_t{std::bit_cast<std::uint32_t>(float(double(shifted)))} + 31;
  };
  queue.parallel_for(sycl::range<2>(2, 100), [=, to = out.data](sycl::item<2> item) {
    to[std::uint32_t(item.get_linear_id())] = real(item.get_id(1));
  });
  EXPECT_EQ(out.read(), tabulate(200, [&](std::size_t i) { return real(i % 100); }));
}

TEST(a_loop, subtracts_multiples_of_its_counter_from_a_sum) {
  sycl::queue queue;
  device_array<unsigned> rows(queue, std::vector<unsigned>(80 * 20));
  device_array<std::uint64_t> out(queue, 80);
  const auto walk = [](unsigned *row, unsigned length) {
    std::uint64_t sum = 1;
    for (std::uint64_t k = 0; k < length; ++k) row[k] += 2, sum -= std::uint32_t(k) << 2;
    return sum + 67;
  };
  queue.parallel_for(sycl::nd_range<1>(80, 40),
                     [=, from = rows.data, to = out.data](sycl::nd_item<1> item) {
                       const int i = item.get_global_id(0);
                       to[i] = walk(from + i * 20, unsigned(item.get_local_id(0)) * 17 % 20);
                     });
  unsigned row[20] = {};
  EXPECT_EQ(out.read(), tabulate(80, [&](unsigned i) { return walk(row, i % 40 * 17 % 20); }));
}

const std::vector<int> of_both_signs =
    tabulate(600, [](unsigned i) { return int((i + 1) * 2654435761U); });

TEST(a_masked_word, has_no_sign_though_its_neighbour_is_shifted) {
  expect_as_plain(of_both_signs, 37, [](const int *in, std::size_t i) {
    std::array<int, 16> fields;
#pragma unroll
    for (int k = 0; k < 16; ++k) fields[k] = k % 2 ? in[16 * i + k] >> 24 : in[16 * i + k] & 255;
    return fields;
  });
}

TEST(a_lane, gets_nothing_from_a_shift_that_it_skips) {
  sycl::queue queue;
  if (!std::ranges::count(queue.get_device().get_info<sycl::info::device::sub_group_sizes>(), 16))
    GTEST_SKIP() << "the device has no sub-groups of 16";
  device_array<int> words(queue, std::vector(of_both_signs.begin(), of_both_signs.begin() + 256));
  const auto field = [](int word, unsigned lane) {
    return lane % 2 ? 0 : word >> (lane % 2 * 32 + 5);
  };
  queue.parallel_for(sycl::nd_range<1>(128, 32),
                     [=, at = words.data](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(16)]] {
                       const unsigned lane = item.get_sub_group().get_local_linear_id();
                       int *own = at + item.get_global_id(0);
                       own[0] = field(own[0], lane), own[128] = field(own[128], lane);
                     });
  EXPECT_EQ(words.read(), tabulate(256, [&](unsigned i) { return field(of_both_signs[i], i); }));
}

TEST(a_loop, that_is_entered_in_the_middle_of_another_such_loop_keeps_its_counters) {
  expect_as_plain(squares, 256, [](const unsigned *in, std::size_t i) {
    unsigned outer = 0, inner = 0, total = 0;
    bool skips = i & 4;
    if (i & 8) goto outer_middle;
  outer_top:
    total += 100;
  outer_middle:
    inner = 0;
    if (skips) goto inner_middle;
  inner_top:
    total = total * 3 + in[inner];
  inner_middle:
    skips = (in[i] >> outer & 4) != 0;
    total += inner + 7 * outer;
    if (++inner < in[i + 1] % 5) goto inner_top;
    if (++outer < i % 4) goto outer_top;
    return total;
  });
}

} // namespace
