// The sine and cosine of a float, with no branch. Those of one angle share all but their last
// steps.
#pragma once

#include <bit>

namespace spoke::library {

inline constexpr float largest_near_angle = 0x1p17F;

/// sin(x + quarters * pi / 2), by Taylor's series around the nearest multiple of pi / 2.
inline float sine_by_quadrant(float x, unsigned quarters) {
#pragma clang fp contract(fast)
  constexpr float rounder = 0x1.8p23F;
  const float shifted = x * 0.636619772F + rounder, n = shifted - rounder;
  // The parts of pi / 2 are all positive, so that a zero keeps its sign.
  float r = __builtin_fmaf(-n, 0x1.921fb4p0F, x);
  r = __builtin_fmaf(-n, 0x1.4442dp-24F, r);
  r = __builtin_fmaf(-n, 0x1.846988p-48F, r);
  const float s = r * r;
  const float sine =
      r * (1 + s * (-1.0F / 6 + s * (1.0F / 120 + s * (-1.0F / 5040 + s * (1.0F / 362880)))));
  const float cosine =
      1 + s * (-1.0F / 2 + s * (1.0F / 24 + s * (-1.0F / 720 + s * (1.0F / 40320))));
  const unsigned quadrant = std::bit_cast<unsigned>(shifted) + quarters;
  return std::bit_cast<float>(std::bit_cast<unsigned>(quadrant & 1 ? cosine : sine) ^ (quadrant & 2)
                                                                                          << 30);
}

} // namespace spoke::library
