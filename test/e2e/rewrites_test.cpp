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

TEST(a_loop, with_a_barrier_may_step_far_beyond_its_array) {
  sycl::queue queue;
  device_array<unsigned> in(queue, squares), out(queue, 64);
  for (const std::size_t step : {std::size_t{64}, std::size_t{1} << 30, std::size_t{1} << 58}) {
    const auto sum = [step, n = squares.size(), rounds = squares[3]](const unsigned *from,
                                                                     std::size_t i, auto meet) {
      unsigned total = 0;
      for (unsigned round = 0; round < rounds; ++round, i += step) {
        if (i < n) total += from[i];
        meet();
      }
      return total;
    };
    queue.parallel_for(
        sycl::nd_range<1>(64, 32), [=, from = in.data, to = out.data](sycl::nd_item<1> item) {
          to[item.get_global_id(0)] =
              sum(from, item.get_global_id(0), [&] { sycl::group_barrier(item.get_group()); });
        });
    EXPECT_EQ(out.read(),
              tabulate(64, [&](std::size_t i) { return sum(squares.data(), i, [] {}); }));
  }
}

} // namespace
