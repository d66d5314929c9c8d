// A product of square matrices of halves with float sums, for tensor cores.
//
// A work-group makes one block of the result. It keeps two slabs of each factor in local memory,
// and fetches the next into registers while it multiplies the present one.
#pragma once

#include "harness.hpp"

namespace bench::matrix_product {

constexpr unsigned tile = 16, lanes = 32;
/// Tiles along each side of a sub-group's part, and parts along each side of a block.
constexpr unsigned part_tiles = 4, parts = 2;
constexpr unsigned part = tile * part_tiles, side = part * parts, depth = 32;
constexpr unsigned items = parts * parts * lanes;
/// A work-item moves 16 bytes at a time. As much padding spreads a column over all banks.
constexpr unsigned chunk = 8, chunks = side * depth / chunk / items;
constexpr unsigned left_stride = depth + chunk, right_stride = side + chunk;
constexpr unsigned left_slab = side * left_stride, right_slab = depth * right_stride;

constexpr int launches_for_a_run = 5;

template <typename Half> struct problem {
  explicit problem(std::size_t scale)
      : n(std::max<std::size_t>(256 * scale, side)), left(halves(1)), right(halves(2)) {}

  void report(const char *name, double seconds, const std::vector<float> &result) const {
    const auto expected = [&](std::size_t index) {
      double total = 0;
      for (std::size_t k = 0; k < n; ++k)
        total += double(float(left[index / n * n + k])) * float(right[k * n + index % n]);
      return total;
    };
    bench::report(name, seconds, result, expected, 1e-5 * n, 512);
  }

  const std::size_t n;
  const std::vector<Half> left, right;

private:
  std::vector<Half> halves(unsigned seed) const {
    const std::vector<float> values = random_values<float>(n * n, -1, 1, seed);
    return {values.begin(), values.end()};
  }
};

} // namespace bench::matrix_product
