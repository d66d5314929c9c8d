// A workload for the units that sample images: its input, and the result that it must give.
#pragma once

#include "harness.hpp"

#include <cstdint>

namespace bench {

/// Enlarges a square of RGBA bytes by half, with bilinear filtering, and keeps each brightness.
struct resampling_problem {
  static constexpr int launches = 5;

  explicit resampling_problem(std::size_t scale) : side(scale ? 512 * scale : 30) {}

  void report(double seconds, const std::vector<float> &result) const {
    const auto brightness = [&](double x, double y) {
      const auto within = [&](double at) -> std::size_t { return std::clamp(at, 0.0, side - 1.0); };
      const std::uint8_t *texel = &texels[4 * (within(y) * side + within(x))];
      return (0.3 * texel[0] + 0.6 * texel[1] + 0.1 * texel[2]) / 255;
    };
    const auto expected = [&](std::size_t index) {
      const std::size_t row = index / new_side, column = index % new_side;
      const double x = (column + 0.5) / 1.5 - 0.5, y = (row + 0.5) / 1.5 - 0.5;
      const double left = std::floor(x), top = std::floor(y), across = x - left, down = y - top;
      const auto along = [&](double line) {
        return (1 - across) * brightness(left, line) + across * brightness(left + 1, line);
      };
      return (1 - down) * along(top) + down * along(top + 1);
    };
    // A GPU has eight bits for each weight.
    bench::report("bilinear", seconds, result, expected, 0.01);
  }

  std::size_t side, new_side = side * 3 / 2;
  std::vector<std::uint8_t> texels = random_values<std::uint8_t>(4 * side * side, 0, 256);
};

} // namespace bench
