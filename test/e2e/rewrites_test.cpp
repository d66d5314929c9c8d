// Loops, indices and divisions that a target rewrites for speed give what plain C++ gives.
#include "support/as_plain.hpp"

#include <array>
#include <bit>
#include <climits>
#include <cmath>
#include <limits>

namespace {

using namespace test;

const std::vector<unsigned> squares = tabulate(300, [](unsigned i) { return i * i; });

TEST(a_loop, with_a_variable_step_runs_each_of_its_rounds_once) {
  sycl::queue queue;
  const std::vector<unsigned> inputs = tabulate(200, [](unsigned i) { return i * i; });
  const auto walk = [](const unsigned *in, std::size_t first, std::size_t step) {
    unsigned mixed = 0;
    std::size_t at = first;
    for (int round = 0; round < 21 && at < 200; ++round, at += step)
      mixed = in[at] % 3 ? mixed * 31 + in[at] : mixed ^ round;
    return mixed + static_cast<unsigned>(at);
  };
  device_array<unsigned> in(queue, inputs), out(queue, 210);
  for (const std::size_t step : {1UL, 7UL, -3UL}) {
    queue.parallel_for(out.size, [=, from = in.data, to = out.data](std::size_t i) {
      to[i] = walk(from, i, step);
    });
    EXPECT_EQ(out.read(),
              tabulate(out.size, [&](std::size_t i) { return walk(inputs.data(), i, step); }));
  }
}

TEST(a_loop, sees_its_own_stores_however_its_pointers_overlap) {
  sycl::queue queue;
  const auto shift = [](const unsigned *from, unsigned *to, std::size_t step) {
    for (std::size_t round = 0, at = 0; round < 30 && at < 100; ++round, at += step)
      to[at] = from[at] * 3 + 1;
  };
  const auto update = [](unsigned *data, std::size_t step, std::size_t rounds) {
    for (std::size_t round = 0; round < rounds; ++round)
      data[round * step] = data[round * step] * 3 + 1;
  };
  for (const std::size_t step : {0, 1, 5})
    for (const std::size_t distance : {0, 1, 5, 35, 100}) {
      std::vector<unsigned> expected = tabulate(200, [](unsigned i) { return i; });
      device_array<unsigned> values(queue, expected);
      // One pointer is loaded from memory, where nothing at the launch could see it.
      device_array<unsigned *> table(queue, std::vector{values.data + distance});
      queue.single_task([=, from = values.data, to = table.data] {
        shift(from, *to, step), update(from, step, 9 + step);
      });
      shift(expected.data(), expected.data() + distance, step),
          update(expected.data(), step, 9 + step);
      EXPECT_EQ(values.read(), expected) << "step " << step << ", distance " << distance;
    }
}

template <typename T> void expect_loops_to_end_at(T low, T high) {
  for (const T step : {1, 3}) {
    expect_as_plain(squares, 60, [=](const unsigned *in, std::size_t i) {
      const T length = i;
      unsigned mixed = 0;
      for (T at = low; at < low + length; at += step) mixed = mixed * 31 + in[at - low];
      for (T at = high - length; at <= high - step; at += step) mixed = mixed * 31 + in[high - at];
      for (T at = high; at > high - length; at -= step) mixed = mixed * 31 + in[high - at];
      for (T at = low + length; at >= low + step; at -= step) mixed = mixed * 31 + in[at - low];
      return mixed;
    });
  }
}

TEST(a_loop, ends_rightly_at_the_edges_of_its_counters_type) {
  expect_loops_to_end_at<int>(INT_MIN, INT_MAX);
  expect_loops_to_end_at<int>(-20, 20);
  expect_loops_to_end_at<unsigned>(0, UINT_MAX);
  expect_loops_to_end_at<std::size_t>(0, SIZE_MAX);
}

TEST(a_loop, of_fixed_length_may_index_private_arrays_and_divide_by_its_counter) {
  expect_as_plain(squares, 100, [](const unsigned *in, std::size_t i) {
    unsigned words[48], mixed = 0;
    for (int k = 0; k < 16; ++k) words[k] = in[i + k];
    for (int k = 16; k < 48; ++k) words[k] = std::rotl(words[k - 3] ^ words[k - 16], 1);
    for (unsigned half = 64; half; half /= 2) mixed = mixed * 31 + words[47] % half + i / half;
    return mixed + words[i % 48];
  });
}

template <typename T> void expect_edges_at(T origin) {
  for (const int distance : {0, 1, 15, 16, 17, 40, 99})
    expect_as_plain(squares, 100, [=](const unsigned *in, std::size_t i) {
      using bits = std::make_unsigned_t<T>;
      const T rising = bits(origin) + i, falling = bits(origin) + 99 - 3 * i;
      const T bound = bits(origin) + distance;
      unsigned mixed = rising == bound ? in[i] : 1;
      if (rising < bound) mixed = mixed * 31 + in[i + 1];
      if (bound <= falling) mixed = mixed * 31 + in[i + 2];
      if (falling != bound) mixed = mixed * 31 + in[i + 3];
      return std::int64_t{rising} > distance ? mixed : ~mixed;
    });
}

TEST(an_edge, is_found_wherever_it_lies_among_neighbouring_items) {
  for (const int origin : {0, -20, INT_MAX - 37}) expect_edges_at(origin);
  for (const unsigned origin : {0U, UINT_MAX - 21, INT_MAX - 5U}) expect_edges_at(origin);
  for (const long origin : {-50L, LONG_MAX - 70}) expect_edges_at(origin);
}

TEST(an_index, may_be_clamped_wrapped_or_permuted) {
  for (const int shift : {-40, -1, 0, 5, 16, 64})
    expect_as_plain(squares, 250, [=](const unsigned *in, std::size_t id) {
      const int i = id;
      const unsigned wrapped = (i + shift + 200U) % 200;
      return std::array{in[std::clamp(i + shift, 0, 199)], in[wrapped + 7], in[id ^ (shift & 63)],
                        i % 5 ? in[std::max(i + shift, 3) % 300] : 0U};
    });

  sycl::queue queue;
  for (const unsigned flip : {0, 1, 16, 48}) {
    device_array<unsigned> out(queue, 256);
    queue.parallel_for(out.size, [=, to = out.data](unsigned i) {
      if (i % 7) to[i ^ flip] = i;
    });
    EXPECT_EQ(out.read(),
              tabulate(out.size, [=](unsigned i) { return (i ^ flip) % 7 ? i ^ flip : 0; }));
  }
}

template <typename T> void expect_exact_division() {
  using limits = std::numeric_limits<T>;
  // Sixteen small ones first, so that whole packs are small and others are not.
  std::vector<T> values = tabulate(16, [](long long i) { return T(i * i * i * i * i * i * i); });
  for (const long long value : {-1LL, -2LL, -7LL, 0x7fffffffLL, 0x80000000LL, 0xfffffffeLL,
                                0x100000001LL, 0x20000000000001LL})
    values.push_back(value);
  values.insert(values.end(),
                {limits::max(), T(limits::max() - 1), T(limits::min() + 1), limits::min()});
  values.resize(32, 3);
  expect_as_plain(values, 32 * 32, [](const T *in, std::size_t i) {
    const T a = in[i % 32], b = in[i / 32];
    const bool is_defined = b != 0 && !(limits::is_signed && a == limits::min() && b == T(-1));
    return std::array{T(is_defined ? a / b : 0), T(is_defined ? a % b : 0), T(a / 7), T(a % 1000)};
  });
}

TEST(a_division, of_integers_is_exact) {
  expect_exact_division<std::int16_t>();
  expect_exact_division<std::int32_t>();
  expect_exact_division<std::uint32_t>();
  expect_exact_division<std::int64_t>();
  expect_exact_division<std::uint64_t>();
}

template <typename T, typename Bits> void expect_exact_remainders() {
  const std::vector<T> values = {0, -0.0, 0.1,    -0.3, 0.7,   1,    -3,
                                 6, 1e-9, 4095.5, 1e9,  -3e15, 1e30, INFINITY};
  expect_as_plain(values, 14 * 14, [](const T *in, std::size_t i) {
    const T rest = std::fmod(in[i % 14], in[i / 14]);
    return std::isnan(rest) ? ~Bits{} : std::bit_cast<Bits>(rest);
  });
}

TEST(a_remainder, of_floats_is_exact) { expect_exact_remainders<float, std::uint32_t>(); }

TEST(a_remainder, of_doubles_is_exact) {
  SKIP_WITHOUT(sycl::queue(), fp64);
  expect_exact_remainders<double, std::uint64_t>();
}

TEST(a_variable, that_only_one_branch_sets_keeps_its_value_there) {
  expect_as_plain(squares, 64, [](const unsigned *in, std::size_t i) {
    unsigned value, other = 0;
    if (in[i] % 3)
      other = static_cast<unsigned>(2.25F + std::sin(in[i] * 0.0F));
    else
      value = in[i + 100] * 3;
    for (unsigned k = 0; k < in[2]; ++k) other += in[i + k] * other;
    return in[i] % 3 ? other : value / (other + 1);
  });
}

TEST(a_case, that_another_falls_into_has_its_value_on_both_ways) {
  expect_as_plain(squares, 64, [](const unsigned *in, std::size_t i) {
    unsigned total = 1;
    auto value = static_cast<short>(in[i] >> 4);
    switch (in[1] % 6) {
    case 0: total = 32; [[fallthrough]];
    case 1:
    case 2: value = static_cast<short>(i); break;
    default: total = in[2] / in[1];
    }
    return total * 31 + value;
  });
}

TEST(an_atomic_sum, of_floats_rounds_after_each_item) {
  sycl::queue queue;
  constexpr float large = 1 << 25;
  device_array<float> sum(queue, std::vector{large});
  queue.parallel_for(64, [at = sum.data](sycl::id<1>) {
    sycl::atomic_ref<float, sycl::memory_order::relaxed, sycl::memory_scope::device>(*at) += 1.0F;
  });
  EXPECT_EQ(sum.read()[0], large);
}

/// Takes the elements that are odd, and leaves 0 in their place.
void take_odd(int *__restrict from, int *__restrict to, const int *__restrict keys, int count) {
  for (int i = 0; i < count; ++i) {
    int taken = -1;
    if (keys[i] % 2) taken = std::exchange(from[i], 0);
    to[i] = taken;
  }
}

TEST(a_conditional_load, stays_before_the_store_that_follows_it) {
  constexpr int count = 100;
  sycl::queue queue;
  const std::vector<int> numbers = tabulate(count, [](int i) { return i; });
  const std::vector<int> wanted = tabulate(count, [](int i) { return i % 2 ? i : -1; });
  for (const int items : {1, count}) {
    device_array<int> from(queue, numbers), keys(queue, numbers), to(queue, count);
    const auto work = [=, a = from.data, b = to.data, c = keys.data](int i) {
      take_odd(a + i, b + i, c + i, count / items);
    };
    if (items == 1)
      queue.single_task([=] { work(0); });
    else
      queue.parallel_for(items, work);
    EXPECT_EQ(to.read(), wanted);
  }
}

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

} // namespace
