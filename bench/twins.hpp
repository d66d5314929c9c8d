// The programs of apps/, as their twins see them: inputs of the same sizes and kinds, and the
// results that they must give. A twin's arguments are the program's name and its scale.
#pragma once

#include "harness.hpp"

#include <cstdint>
#include <numeric>
#include <string>

namespace bench {

struct stream_problem {
  static constexpr double scalar = 0.4;
  explicit stream_problem(std::size_t scale) : n(4'000'000 * scale) {}
  /// After copy, mul, add and triad, in that order and each any number of times.
  void report(double seconds, const std::vector<double> &a, double dot) const {
    constexpr double factor = scalar + scalar * (1 + scalar);
    const double expected =
        factor * scalar * std::inner_product(initial.begin(), initial.end(), initial.begin(), 0.0);
    bench::report(
        "stream", seconds, a, [&](std::size_t i) { return factor * initial[i] * dot / expected; },
        1e-8);
  }

  std::size_t n;
  std::vector<double> initial = random_values<double>(n, 0.5, 1.5);
};

struct matmul_problem {
  explicit matmul_problem(std::size_t scale)
      : m(500 * scale + 1), n(520 * scale + 3), k(480 * scale + 5) {}
  void report(double seconds, const std::vector<float> &c) const {
    const auto expected = [&](std::size_t at) {
      double sum = 0;
      for (std::size_t i = 0; i < k; ++i) sum += a[at / n * k + i] * b[i * n + at % n];
      return sum;
    };
    bench::report("matmul", seconds, c, expected, 1e-3);
  }

  std::size_t m, n, k;
  std::vector<float> a = random_values<float>(m * k, -1, 1),
                     b = random_values<float>(k * n, -1, 1, 2);
};

/// Four floats for each body. The fourth of a position is the mass, and that of a velocity 0.
struct nbody_problem {
  static constexpr float softening = 1e-2F, step = 0.125F;
  explicit nbody_problem(std::size_t scale) : n(6000 * scale) {
    for (std::size_t i = 3; i < 4 * n; i += 4)
      positions[i] = (1.5F + positions[i]) / n, velocities[i] = 0;
  }
  void report(double seconds, const std::vector<float> &moved) const {
    const auto expected = [&](std::size_t at) {
      double pull = 0;
      for (std::size_t other = 0; other < 4 * n && at % 4 < 3; other += 4) {
        double square = softening;
        for (std::size_t axis = 0; axis < 3; ++axis)
          square += std::pow(positions[other + axis] - positions[at - at % 4 + axis], 2);
        pull += positions[other + 3] * (positions[other + at % 4] - positions[at]) /
                (square * std::sqrt(square));
      }
      return positions[at] + (velocities[at] + pull * step) * step;
    };
    bench::report("nbody", seconds, moved, expected, 1e-4, 128);
  }

  std::size_t n;
  std::vector<float> positions = random_values<float>(4 * n, -1, 1),
                     velocities = random_values<float>(4 * n, -1, 1, 2);
};

struct stencil_problem {
  static constexpr std::size_t sweeps = 301;
  explicit stencil_problem(std::size_t scale) : rows(250 * scale), columns(300 * scale) {}
  /// Checks the last sweep, from the grid before it.
  void report(double seconds, const std::vector<float> &before,
              const std::vector<float> &after) const {
    const auto expected = [&](std::size_t i) {
      const bool is_edge = i < columns || i + columns >= before.size() || (i + 1) % columns < 2;
      return is_edge ? initial[i]
                     : 0.25 * (before[i - columns] + before[i + columns] + before[i - 1] +
                               before[i + 1] + source[i]);
    };
    bench::report("stencil", seconds, after, expected, 1e-5);
  }

  std::size_t rows, columns;
  std::vector<float> initial = random_values<float>(rows * columns, -1, 1),
                     source = random_values<float>(rows * columns, -0.25, 0.25, 2);
};

struct histogram_problem {
  static constexpr std::size_t bins = 256;
  explicit histogram_problem(std::size_t scale)
      : samples(random_values<std::uint16_t>(8'000'000 * scale + 17, 0, 65536)) {
    const std::vector<std::uint16_t> factors =
        random_values<std::uint16_t>(samples.size(), 0, 65536, 2);
    for (std::size_t i = 0; i < samples.size(); ++i)
      samples[i] = std::uint32_t{samples[i]} * factors[i] >> 16;
  }
  void report(double seconds, const std::vector<unsigned> &counts) const {
    std::vector<unsigned> expected(bins);
    for (const std::uint16_t sample : samples) ++expected[sample >> 8];
    bench::report("histogram", seconds, counts, [&](std::size_t bin) { return expected[bin]; }, 0);
  }

  std::vector<std::uint16_t> samples;
};

struct scan_problem {
  explicit scan_problem(std::size_t scale)
      : values(random_values<unsigned>(4'000'000 * scale + 37, 0, 1000)) {}
  void report(double seconds, const std::vector<unsigned> &sums) const {
    std::vector<unsigned> expected(values.size());
    std::partial_sum(values.begin(), values.end(), expected.begin());
    bench::report("scan", seconds, sums, [&](std::size_t i) { return expected[i]; }, 0);
  }

  std::vector<unsigned> values;
};

struct blackscholes_problem {
  static constexpr float rate = 0.03F;
  explicit blackscholes_problem(std::size_t scale) : n(2'000'000 * scale + 3) {}
  /// The put follows from the call, so one check covers both.
  void report(double seconds, const std::vector<float> &calls,
              const std::vector<float> &puts) const {
    const auto expected = [&](std::size_t i) {
      const auto normal = [](double x) { return 0.5 * std::erfc(-x / std::sqrt(2.0)); };
      const double spread = volatility[i] * std::sqrt(years[i]),
                   discounted = strike[i] * std::exp(-rate * years[i]);
      const double d1 = std::log(spot[i] / discounted) / spread + spread / 2;
      return spot[i] * normal(d1) - discounted * normal(d1 - spread) +
             (calls[i] - puts[i] - spot[i] + discounted);
    };
    bench::report("blackscholes", seconds, calls, expected, 2e-3);
  }

  std::size_t n;
  std::vector<float> spot = random_values<float>(n, 5, 200),
                     strike = random_values<float>(n, 5, 200, 2),
                     years = random_values<float>(n, 0.05, 10, 3),
                     volatility = random_values<float>(n, 0.05, 0.8, 4);
};

struct twin {
  std::string name;
  void (*run)(std::size_t scale);
};

inline int run_twin(std::initializer_list<twin> twins, int count, char **arguments) {
  for (const twin &each : twins)
    if (count > 1 && each.name == arguments[1])
      return each.run(std::max<std::size_t>(scale_from(count - 1, arguments + 1), 1)), 0;
  std::fprintf(stderr, "The first argument must name one of the programs that have a twin.\n");
  return 2;
}

} // namespace bench
