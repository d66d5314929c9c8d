// <cmath> and the arithmetic of <cstdlib>. Nothing sets errno, and rounding is to nearest.

#include <spoke/intrinsics.hpp>
#include <sycl/builtins/scalar_math.hpp>

#include <algorithm>
#include <bit>
#include <cinttypes>
#include <climits>
#include <cmath>
#include <cstdlib>
#include <limits>

namespace spoke::library {

template <typename T> struct ieee {
  using limits = std::numeric_limits<T>;
  using bits = sycl::detail::unsigned_bits_t<T>;
  static constexpr int fraction_bits = limits::digits - 1;
  static constexpr int bias = limits::max_exponent - 1;
  static constexpr bits exponent_mask = bits{2 * bias + 1} << fraction_bits;

  /// For the exponents of normal numbers.
  static T power_of_two(int exponent) {
    return std::bit_cast<T>(static_cast<bits>(exponent + bias) << fraction_bits);
  }
};

template <typename T> T split_exponent(T x, int *exponent) {
  using format = ieee<T>;
  using bits = format::bits;
  const bool is_subnormal = std::fabs(x) < format::limits::min();
  const int shift = is_subnormal ? format::limits::digits : 0;
  const auto normal = std::bit_cast<bits>(x * format::power_of_two(shift));
  const auto biased = static_cast<int>((normal & format::exponent_mask) >> format::fraction_bits);
  const bool has_exponent = x != 0 && std::isfinite(x);
  *exponent = has_exponent ? biased - shift - (format::bias - 1) : 0;
  const bits fraction = (normal & ~format::exponent_mask) | std::bit_cast<bits>(T{0.5});
  return has_exponent ? std::bit_cast<T>(fraction) : x;
}

/// The first product is exact and the second rounds, so a subnormal result is rounded once.
template <typename T> T scale(T x, long by) {
  using format = ieee<T>;
  int exponent = 0;
  const T fraction = split_exponent(x, &exponent);
  constexpr long far = 4L * format::bias;
  const int wanted = std::clamp(exponent + static_cast<int>(std::clamp(by, -far, far)),
                                -format::bias - 2 * format::limits::digits, format::bias + 3);
  return fraction * format::power_of_two(wanted / 2) * format::power_of_two(wanted - wanted / 2);
}

template <typename T> int integer_exponent(T x) {
  int exponent = 0;
  split_exponent(x, &exponent);
  return x == 0 ? FP_ILOGB0 : std::isnan(x) ? FP_ILOGBNAN : std::isinf(x) ? INT_MAX : exponent - 1;
}

template <typename T> T real_exponent(T x) {
  if (x == 0) return -std::numeric_limits<T>::infinity();
  return std::isfinite(x) ? static_cast<T>(integer_exponent(x)) : std::fabs(x);
}

/// At a pole C gives the sign of gamma as 1, or as that of a zero, where SYCL gives 0.
template <typename T> T log_gamma(T x, int &sign) {
  const T logarithm = sycl::detail::scalar::lgamma_r(sign, x);
  if (sign == 0) sign = x == 0 && std::signbit(x) ? -1 : 1;
  return logarithm;
}

template <typename T> T integer_power(T x, int n) {
  T power = 1;
  for (int rest = n; rest != 0; rest /= 2, x *= x)
    if (rest & 1) power *= x;
  return n < 0 ? 1 / power : power;
}

} // namespace spoke::library

extern "C" {

#define SPOKE_MATH_UNARY(name)                                                                     \
  float name##f(float x) noexcept { return __spoke_##name##_f32(x); }                              \
  double name(double x) noexcept { return __spoke_##name##_f64(x); }
#define SPOKE_MATH_BINARY(name)                                                                    \
  float name##f(float x, float y) noexcept { return __spoke_##name##_f32(x, y); }                  \
  double name(double x, double y) noexcept { return __spoke_##name##_f64(x, y); }
#include <spoke/math.def>

// The rest, for the type T whose functions have the suffix f.
#define SPOKE_DERIVED_MATH(T, f)                                                                   \
  T sqrt##f(T x) noexcept { return __builtin_elementwise_sqrt(x); }                                \
  T fabs##f(T x) noexcept { return __builtin_elementwise_abs(x); }                                 \
  T ceil##f(T x) noexcept { return __builtin_elementwise_ceil(x); }                                \
  T floor##f(T x) noexcept { return __builtin_elementwise_floor(x); }                              \
  T trunc##f(T x) noexcept { return __builtin_elementwise_trunc(x); }                              \
  T round##f(T x) noexcept { return __builtin_elementwise_round(x); }                              \
  T rint##f(T x) noexcept { return __builtin_elementwise_rint(x); }                                \
  T nearbyint##f(T x) noexcept { return rint##f(x); }                                              \
  T roundeven##f(T x) noexcept { return rint##f(x); }                                              \
  long lrint##f(T x) noexcept { return static_cast<long>(rint##f(x)); }                            \
  long long llrint##f(T x) noexcept { return static_cast<long long>(rint##f(x)); }                 \
  long lround##f(T x) noexcept { return static_cast<long>(round##f(x)); }                          \
  long long llround##f(T x) noexcept { return static_cast<long long>(round##f(x)); }               \
  T copysign##f(T x, T y) noexcept { return __builtin_elementwise_copysign(x, y); }                \
  T fmax##f(T x, T y) noexcept { return __builtin_fmax##f(x, y); }                                 \
  T fmin##f(T x, T y) noexcept { return __builtin_fmin##f(x, y); }                                 \
  T fdim##f(T x, T y) noexcept { return x <= y ? 0 : x - y; }                                      \
  T fma##f(T x, T y, T z) noexcept { return __builtin_elementwise_fma(x, y, z); }                  \
  T nan##f(const char *) noexcept { return std::numeric_limits<T>::quiet_NaN(); }                  \
  T frexp##f(T x, int *exponent) noexcept { return spoke::library::split_exponent(x, exponent); }  \
  T ldexp##f(T x, int by) noexcept { return spoke::library::scale(x, by); }                        \
  T scalbn##f(T x, int by) noexcept { return spoke::library::scale(x, by); }                       \
  T scalbln##f(T x, long by) noexcept { return spoke::library::scale(x, by); }                     \
  int ilogb##f(T x) noexcept { return spoke::library::integer_exponent(x); }                       \
  T logb##f(T x) noexcept { return spoke::library::real_exponent(x); }                             \
  T nextafter##f(T x, T y) noexcept { return sycl::detail::scalar::nextafter(x, y); }              \
  T modf##f(T x, T *whole) noexcept { return sycl::detail::scalar::modf(*whole, x); }              \
  T remquo##f(T x, T y, int *bits) noexcept { return sycl::detail::scalar::remquo(*bits, x, y); }  \
  T lgamma##f##_r(T x, int *sign) noexcept { return spoke::library::log_gamma(x, *sign); }         \
  void sincos##f(T x, T *sine, T *cosine) noexcept {                                               \
    *sine = sycl::detail::scalar::sincos(*cosine, x);                                              \
  }
SPOKE_DERIVED_MATH(float, f)
SPOKE_DERIVED_MATH(double, )
#undef SPOKE_DERIVED_MATH

float __powisf2(float x, int n) { return spoke::library::integer_power(x, n); }
double __powidf2(double x, int n) { return spoke::library::integer_power(x, n); }

#define SPOKE_INTEGER_MATH(T, l)                                                                   \
  T l##abs(T x) noexcept { return x < 0 ? -x : x; }                                                \
  l##div_t l##div(T x, T y) noexcept { return {x / y, x % y}; }
SPOKE_INTEGER_MATH(int, )
SPOKE_INTEGER_MATH(long, l)
SPOKE_INTEGER_MATH(long long, ll)
SPOKE_INTEGER_MATH(std::intmax_t, imax)
#undef SPOKE_INTEGER_MATH

int ffs(int x) noexcept { return __builtin_ffs(x); }
int ffsl(long x) noexcept { return __builtin_ffsl(x); }
int ffsll(long long x) noexcept { return __builtin_ffsll(x); }
}
