// What sweeps of floating-point functions share: seeded samples, and errors in the last place.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <limits>
#include <numbers>
#include <random>
#include <sstream>
#include <vector>

namespace test {

/// The type of reference values. It has 11 bits more than a double, and a far wider range.
using precise = long double;
inline constexpr precise pi = std::numbers::pi_v<precise>;

/// How many random samples a sweep takes.
inline std::size_t sample_count(std::size_t usual) {
  const char *setting = std::getenv("SPOKE_TEST_SAMPLES"); // NOLINT(concurrency-mt-unsafe)
  return setting ? std::stoul(setting) : usual;
}

/// The distance between neighbouring values of T at `value`.
template <typename T> precise ulp_at(precise value) {
  using limits = std::numeric_limits<T>;
  const int exponent =
      std::clamp(std::ilogb(value), limits::min_exponent - 1, limits::max_exponent - 1);
  return std::ldexp(1.0L, exponent - (limits::digits - 1));
}

/// The error of `got`, a T, in units of `ulp`. It is infinite for a wrong NaN, pole or sign of
/// zero. An overflow counts as the first power of two that T lacks.
template <typename T> precise error_in_ulps(precise got, precise exact, precise ulp) {
  constexpr precise wrong = std::numeric_limits<precise>::infinity();
  if (std::isnan(got) || std::isnan(exact)) return std::isnan(got) == std::isnan(exact) ? 0 : wrong;
  if (got == exact) return std::signbit(got) == std::signbit(exact) ? 0 : wrong;
  if (std::isinf(exact)) return wrong;
  static const precise beyond = std::ldexp(1.0L, std::numeric_limits<T>::max_exponent);
  return std::fabs(std::clamp(got, -beyond, beyond) - std::clamp(exact, -beyond, beyond)) / ulp;
}

/// Fails once if any of `errors` is above the limit, with what `describe` says of the worst sample.
/// A sweep of a chosen density prints that in any case.
inline void expect_within(std::string_view name, double limit, const std::vector<precise> &errors,
                          const std::function<void(std::ostream &, std::size_t)> &describe) {
  const auto worst = std::ranges::max_element(errors);
  const auto failures =
      std::ranges::count_if(errors, [=](precise each) { return !(each <= limit); });
  std::ostringstream report;
  report.precision(3);
  report << name << ": " << *worst << " ulp of " << limit << ", at ";
  report.precision(std::numeric_limits<double>::max_digits10);
  describe(report, worst - errors.begin());
  if (failures != 0)
    ADD_FAILURE() << report.str() << " (" << failures << " samples fail)";
  else if (sample_count(0) != 0)
    std::cout << report.str() << '\n';
}

/// Values of T from everywhere, and more of them where functions are hard to compute.
template <typename T> class float_sampler {
  using limits = std::numeric_limits<T>;

public:
  static constexpr int lowest_exponent = limits::min_exponent - limits::digits;

  /// Each of `sizes`, the zero, the infinity and the ends of the range, with both signs; and NaN.
  static std::vector<T> special_values(std::vector<T> sizes) {
    sizes.insert(sizes.end(),
                 {T(0), limits::denorm_min(), limits::min(), limits::max(), limits::infinity()});
    std::vector<T> values{limits::quiet_NaN()};
    for (const T size : sizes) values.insert(values.end(), {size, -size});
    return values;
  }

  int integer(int lowest, int highest) {
    return std::uniform_int_distribution(lowest, highest)(random_);
  }
  precise between(precise lowest, precise highest) {
    return lowest + (highest - lowest) * static_cast<precise>(random_()) * 0x1p-64L;
  }
  precise sign() { return integer(0, 1) ? 1 : -1; }
  precise with_exponent(int lowest, int highest) {
    const precise fraction = between(1, 2);
    return std::ldexp(fraction, integer(lowest, highest));
  }
  /// At any distance from `value`, down to none.
  precise near(precise value) {
    const precise distance = with_exponent(-limits::digits - 1, -2);
    return value * (1 + sign() * distance);
  }

  T next() {
    const precise value = size();
    return static_cast<T>(sign() * value);
  }

private:
  precise size() {
    // Where exp2, exp and exp10 leave the normal numbers, at either end.
    const precise edge = between(-limits::min_exponent - 2, -lowest_exponent + 2);
    switch (integer(0, 13)) {
    case 0:
    case 1: return with_exponent(lowest_exponent, limits::max_exponent - 1);
    case 2: return with_exponent(lowest_exponent, limits::min_exponent + 2);
    case 3: return with_exponent(limits::max_exponent - 3, limits::max_exponent - 1);
    case 4: return with_exponent(-limits::digits - 2, limits::digits + 2);
    case 5: return with_exponent(-3, 7);
    case 6: return between(0, 1);
    case 7: return between(0, limits::max_exponent / 5.0L);
    case 8: return near(1);
    case 9: return near(integer(1, 80) / 2.0L);
    case 10: return near(std::floor(with_exponent(0, 20)) * pi / 2);
    case 11: return edge * std::array{1.0L, std::log(2.0L), std::log10(2.0L)}[integer(0, 2)];
    case 12: return near(limits::max_exponent * std::log(2.0L));
    default: return between(0, 4);
    }
  }

  std::mt19937_64 random_{limits::digits}; // NOLINT(cert-msc32-c,cert-msc51-cpp)
};

} // namespace test
