// Workloads of other shapes than those of apps/: their inputs, and the results that they must give.
#pragma once

#include "harness.hpp"

#include <numeric>

namespace bench {

/// Each time is that of one of so many launches in a row.
constexpr int launches_for_a_run = 5;

template <typename T> struct triad_problem {
  explicit triad_problem(std::size_t scale) : n(scale ? scale << 24 : 1001) {}
  void report(const char *name, double seconds, const std::vector<T> &a) const {
    const auto expected = [&](std::size_t i) {
      return static_cast<float>(b[i]) + 0.5 * static_cast<float>(c[i]);
    };
    bench::report(name, seconds, a, expected, sizeof(T) == 2 ? 2e-3 : 1e-6);
  }

  std::size_t n;
  std::vector<T> b = random_values<T>(n, 0, 1), c = random_values<T>(n, 1, 2, 2);
};

struct sum_problem {
  explicit sum_problem(std::size_t scale)
      : values(random_values<float>(scale ? scale << 24 : 1001, 0, 1)) {}
  void report(double seconds, const std::vector<float> &total) const {
    const double expected = std::accumulate(values.begin(), values.end(), 0.0);
    bench::report("sum", seconds, total, [&](std::size_t) { return expected; }, 1e-3 * expected);
  }

  std::vector<float> values;
};

/// Compressed rows of 4 to 20 entries, near the diagonal.
struct spmv_problem {
  explicit spmv_problem(std::size_t scale) : rows(scale ? scale << 19 : 1001) {
    std::mt19937 generator(3);
    for (std::size_t row = 0; row < rows; ++row) {
      for (std::size_t entry = 4 + generator() % 17; entry > 0; --entry)
        columns.push_back((row + entry * 37) % rows);
      starts.push_back(columns.size());
    }
    entries = random_values<float>(columns.size(), -1, 1);
  }
  void report(double seconds, const std::vector<float> &y) const {
    const auto expected = [&](std::size_t row) {
      double sum = 0;
      for (int k = starts[row]; k < starts[row + 1]; ++k) sum += entries[k] * x[columns[k]];
      return sum;
    };
    bench::report("spmv", seconds, y, expected, 1e-4);
  }

  std::size_t rows;
  std::vector<int> starts{0}, columns;
  std::vector<float> entries, x = random_values<float>(rows, -1, 1, 2);
};

struct transpose_problem {
  static constexpr std::size_t tile = 32, tile_rows = 8;
  explicit transpose_problem(std::size_t scale)
      : rows(scale ? scale * 2048 : 64), columns(scale ? 4096 : 96) {}
  void report(double seconds, const std::vector<float> &out) const {
    bench::report(
        "transpose", seconds, out, [&](std::size_t i) { return in[i % rows * columns + i / rows]; },
        0);
  }

  std::size_t rows, columns;
  std::vector<float> in = random_values<float>(rows * columns, 0, 1);
};

/// A work-group for each row.
struct softmax_problem {
  static constexpr std::size_t group = 256;
  explicit softmax_problem(std::size_t scale) : rows(scale ? scale * 2048 : 3) {}
  void report(double seconds, const std::vector<float> &out) const {
    const auto expected = [&](std::size_t i) {
      double sum = 0;
      for (std::size_t k = 0; k < columns; ++k) sum += std::exp(in[i - i % columns + k] - in[i]);
      return 1 / sum;
    };
    bench::report("softmax", seconds, out, expected, 1e-7, 256);
  }

  std::size_t rows, columns = 2000;
  std::vector<float> in = random_values<float>(rows * columns, -4, 4);
};

/// Seven points. The faces of the result stay 0.
struct stencil3d_problem {
  explicit stencil3d_problem(std::size_t scale)
      : slices(scale ? scale * 32 : 5), side(scale ? 512 : 11) {}
  void report(double seconds, const std::vector<float> &out) const {
    const std::size_t plane = side * side;
    const auto is_inside = [](std::size_t at, std::size_t size) { return at > 0 && at + 1 < size; };
    const auto expected = [&](std::size_t i) {
      if (!is_inside(i / plane, slices) || !is_inside(i / side % side, side) ||
          !is_inside(i % side, side))
        return 0.0;
      return 0.4 * in[i] + 0.1 * (in[i - 1] + in[i + 1] + in[i - side] + in[i + side] +
                                  in[i - plane] + in[i + plane]);
    };
    bench::report("stencil3d", seconds, out, expected, 1e-5);
  }

  std::size_t slices, side;
  std::vector<float> in = random_values<float>(slices * side * side, 0, 1);
};

/// The sizes of the overheads' workloads.
struct overhead_sizes {
  explicit overhead_sizes(std::size_t scale)
      : launches(scale ? 5000 : 20), allocations(scale ? 200 : 5),
        copied_bytes(scale ? scale << 26 : 1001) {}

  static constexpr int graph_kernels = 100, small_items = 256;
  static constexpr int chains = 8, chain_kernels = 25;
  static constexpr std::size_t allocated_bytes = std::size_t{4} << 20;
  int launches, allocations;
  std::size_t copied_bytes;
};

} // namespace bench
