// Divisions and conversions that a target has no instruction for, or does for many items at once,
// give what plain C++ gives.
#include "support/as_plain.hpp"

#include <array>
#include <bit>
#include <climits>
#include <cstdint>
#include <cstring>
#include <limits>
#include <tuple>

namespace {

using namespace test;
using int128 = __int128;
using uint128 = unsigned __int128;

const std::vector<int> numbers = tabulate(256, [](int i) { return (i * i * 7919) % 20011 - 9000; });

TEST(a_guarded_division, by_a_lanes_id_is_right_in_the_lanes_that_reach_it) {
  const auto divide = [](unsigned x, unsigned lane, unsigned lanes, std::size_t local) {
    const unsigned to_end = lanes - 1 - lane;
    return std::array<std::size_t, 5>{lane ? x / lane : 7, lane ? x % lane : 7,
                                      to_end ? x / to_end : 7, lane > 2 ? local / (lane - 2) : 7,
                                      local ? x % local : 7};
  };
  sycl::queue queue;
  for (const std::size_t items : {32, 37}) {
    device_array<int> in(queue, numbers);
    device_array<std::array<unsigned, 2>> places(queue, 2 * items);
    device_array<std::array<std::size_t, 5>> out(queue, 2 * items);
    queue.parallel_for(sycl::nd_range<1>(out.size, items),
                       [=, from = in.data, at = places.data, to = out.data](sycl::nd_item<1> item) {
                         const std::size_t i = item.get_global_id(0);
                         const unsigned lane = item.get_sub_group().get_local_linear_id();
                         const unsigned lanes = item.get_sub_group().get_local_linear_range();
                         at[i] = {lane, lanes};
                         to[i] = divide(from[i], lane, lanes, item.get_local_id(0));
                       });
    const auto seen = places.read();
    expect_same(out.read(), tabulate(out.size, [&](std::size_t i) {
                  return divide(numbers[i], seen[i][0], seen[i][1], i % items);
                }));
  }
}

TEST(a_guarded_division, by_a_distance_is_right_on_both_sides_of_zero) {
  for (const int centre : {0, 5, 15, 16, 69})
    expect_as_plain(numbers, 70, [=](const int *in, std::size_t i) {
      const int distance = static_cast<int>(i) - centre;
      std::array<long, 4> results{};
      if (distance != 0) results[0] = in[i] / distance;
      if (distance < 0) results[1] = in[i] * 0x100000001L % distance;
      if (distance != 0 && distance != -1) results[2] = INT_MIN / distance;
      for (int divisor = distance % 5; divisor > 0; --divisor) results[3] += in[i] % divisor;
      return results;
    });
}

TEST(a_guarded_division, by_one_value_for_all_items_is_left_out_when_that_is_zero) {
  for (const int divisor : {0, -1, 1, 24, -24})
    expect_as_plain(numbers, 70, [=](const int *in, std::size_t i) {
      // No item takes the branch for 0, and for -1 not the item whose quotient would overflow.
      const int index = INT_MIN + static_cast<int>(i);
      std::array<int, 3> results{};
      if (in[i] % 3 != 1 && (divisor + 1U > 1 || (divisor == -1 && i > 0)))
        results = {index / divisor, index % divisor, in[0] / divisor};
      return results;
    });
}

/// The indices wrap at several places among the first items.
template <typename T> void expect_division_of_wrapping_indices() {
  using bits = std::make_unsigned_t<T>;
  constexpr T most = std::numeric_limits<T>::max();
  for (const bits before_wrap : {0, 7, 10, 15, 20})
    for (const T divisor : {T(most - 5), T(most / 2 + 1), T(100), T(3)})
      expect_as_plain(numbers, 40, [=](const int *, std::size_t i) {
        const T rising = bits(most) - before_wrap + i, falling = before_wrap - i;
        // Sixteen of these steps go once round the type, and end just beyond their start.
        const T leaping = bits(most) - before_wrap + i * (bits(-1) / 15 + 1);
        return std::array<T, 7>{T(rising / divisor),  T(rising % divisor),  T(falling / divisor),
                                T(falling % divisor), T(leaping / divisor), T(rising / (most - 5)),
                                T(rising % 10)};
      });
}

TEST(an_index_that_wraps, is_divided_as_an_unsigned_number) {
  expect_division_of_wrapping_indices<std::uint8_t>();
  expect_division_of_wrapping_indices<std::uint32_t>();
  expect_division_of_wrapping_indices<std::uint64_t>();
}

TEST(an_index_that_wraps, is_divided_as_a_signed_number) {
  expect_division_of_wrapping_indices<std::int16_t>();
  expect_division_of_wrapping_indices<std::int32_t>();
}

template <typename Real> void expect_truth_values_to_convert() {
  expect_as_plain(numbers, 70, [](const int *in, std::size_t i) {
    const int x = in[i], y = in[i + 1];
    const bool is_less = x < y;
    const sycl::vec<int, 2> mask = sycl::vec<int, 2>(x, y) > sycl::vec<int, 2>(100, -100);
    const sycl::vec<Real, 2> converted = mask.convert<Real>();
    struct {
      int sign : 1;
    } field{-(x & 1)};
    return std::array<Real, 10>{Real(x < 0 ? -1 : 0),
                                Real(is_less),
                                Real(-static_cast<long>(y % 3 == 0)),
                                Real(x % 5 ? 0U : UINT_MAX),
                                Real((y > 0) - (y < 0)),
                                Real(is_less != (x > 50)),
                                Real(static_cast<std::uint8_t>(-(y > 7))),
                                Real(field.sign),
                                converted[0],
                                converted[1]};
  });
}

TEST(a_truth_value, converts_to_float_with_its_sign) { expect_truth_values_to_convert<float>(); }

TEST(a_truth_value, converts_to_double_with_its_sign) {
  SKIP_WITHOUT(sycl::queue(), fp64);
  expect_truth_values_to_convert<double>();
}

TEST(a_truth_value, orders_and_widens_with_its_sign) {
  expect_as_plain(numbers, 70, [](const int *in, std::size_t i) {
    const bool a = in[i] < 0, b = in[i + 1] % 3 == 0;
    const int mask_a = a ? -1 : 0, mask_b = b ? -1 : 0;
    return std::array<long, 7>{a < b,
                               mask_a < mask_b,
                               std::min(mask_a, mask_b),
                               mask_a + mask_b,
                               static_cast<unsigned>(mask_a) >> 4,
                               in[i + 1 + mask_b],
                               static_cast<long>(int128{mask_a} * in[i] >> 64)};
  });
}

/// Numbers of every length. Some lie halfway between two floats or doubles, and some just beyond.
std::vector<uint128> wide_numbers() {
  std::vector<uint128> values{0, 1, 10, UINT64_MAX};
  for (const int bit : {31, 63, 64, 65, 90, 126, 127}) {
    const uint128 power = uint128{1} << bit;
    for (const uint128 more : {uint128{0}, power >> 24, power >> 53, power / 3})
      values.insert(values.end(), {power + more, power + more + 1});
  }
  return values;
}

template <typename Real> void expect_wide_integers_to_convert() {
  const std::vector<uint128> values = wide_numbers();
  expect_as_plain(values, values.size(), [](const uint128 *in, std::size_t i) {
    const Real size = Real(in[i]), negative = Real(static_cast<int128>(-in[i]));
    return std::tuple(size, negative, static_cast<uint128>(size * Real(0.75)),
                      static_cast<int128>(negative * Real(0.375)));
  });
}

TEST(an_integer_of_128_bits, converts_to_the_nearest_float_and_back) {
  expect_wide_integers_to_convert<float>();
}

TEST(an_integer_of_128_bits, converts_to_the_nearest_double_and_back) {
  SKIP_WITHOUT(sycl::queue(), fp64);
  expect_wide_integers_to_convert<double>();
}

TEST(an_integer_of_128_bits, divides_exactly) {
  const std::vector<uint128> values = wide_numbers();
  const std::size_t count = values.size();
  expect_as_plain(values, count * count, [=](const uint128 *in, std::size_t i) {
    const uint128 a = in[i % count], b = in[i / count];
    const int128 negative = -a, divisor = b;
    // The last is a product modulo a prime of 64 bits.
    return std::array<uint128, 4>{b ? a / b : 0, b ? static_cast<uint128>(negative % divisor) : 0,
                                  static_cast<uint128>(negative / 1000),
                                  uint128{std::uint64_t(a)} * std::uint64_t(b) % (UINT64_MAX - 58)};
  });
}

TEST(a_short_vector, keeps_its_one_used_element_through_a_cast) {
  using reals = float __attribute__((vector_size(16)));
  using words = std::uint32_t __attribute__((vector_size(16)));
  const std::vector<float> values{1, 2, 4, 8, 16, 32, 64, 128};
  expect_as_plain(values, 4, [](const float *in, std::size_t i) {
    reals given;
    std::memcpy(&given, in + i, sizeof given);
    const auto bits = std::bit_cast<words>(1.0F / given);
    const auto signed_ones = std::bit_cast<reals>(__builtin_shufflevector(bits, bits, 0, 0, 0, 0) ^
                                                  words{0, 1U << 31, 0, 0});
    const reals scaled = signed_ones * given;
    return std::array{scaled[0], scaled[1], scaled[2], scaled[3]};
  });
}

TEST(a_negated_integer, rounds_down_when_shifted_right) {
  expect_as_plain(std::vector<int>{31}, 100,
                  [](const int *in, std::size_t i) { return (-int(i) >> 3) + in[0]; });
}

TEST(the_lowest_short, is_its_own_negation_and_magnitude) {
  const std::vector<short> values{SHRT_MIN, SHRT_MIN + 1, -1, 0, 300, SHRT_MAX};
  expect_as_plain(values, values.size(), [](const short *in, std::size_t i) {
    const short negated = -in[i], magnitude = in[i] < 0 ? negated : in[i];
    return std::array<int, 3>{negated, short(negated >> 8), magnitude};
  });
}

TEST(a_loop_with_two_entries, counts_each_items_own_rounds) {
  expect_as_plain(std::vector<unsigned>{3, 5}, 64, [](const unsigned *in, std::size_t i) {
    const volatile unsigned *read = in;
    unsigned rounds = 0, total = 1;
    if (i & 5) goto middle;
  top:
    total += read[1];
  middle:
    total = total * 31 + unsigned(i) / read[1];
    if (++rounds < read[0]) goto top;
    return total;
  });
}

TEST(a_loop_counter, compares_with_a_bound_of_the_other_signedness) {
  const std::vector<int> bounds{-70000, -2, -1, 0, 3, 70000};
  expect_as_plain(bounds, bounds.size() * 7, [](const int *in, std::size_t i) {
    const int bound = in[i / 7], rounds = int(i % 7);
    std::array<int, 3> last{-9, -9, -9};
    for (unsigned k = 0; k < unsigned(rounds); ++k)
      if (int(k) <= bound) last[0] = int(k);
    for (int k = 0; k < rounds; ++k)
      if (k > bound) last[1] += k;
    for (int k = -3; k < rounds; ++k)
      if (unsigned(k) < unsigned(bound)) last[2] = k;
    return last;
  });
}

} // namespace
