// The math functions that <cmath> lacks, or defines otherwise than SYCL. T is float or double
// unless a comment adds half. Edge cases are OpenCL's. A float is never computed in double on a
// device, which may have none.
#pragma once

#include <spoke/intrinsics.hpp>
#include <sycl/detail/rounding.hpp>

#include <cmath>
#include <limits>

namespace sycl::detail::scalar {

inline constexpr long double precise_pi = 3.141592653589793238462643383279502884L;
template <typename T> inline constexpr T pi = static_cast<T>(precise_pi);
template <typename T> inline constexpr T not_a_number = std::numeric_limits<T>::quiet_NaN();

namespace on_host {

template <typename T> T sinpi(T x) {
  long double turn = std::remainder(x, T{2});
  if (std::fabs(turn) > 0.5L) turn = std::copysign(1.0L, turn) - turn;
  return turn == 0 ? std::copysign(T{0}, x) : static_cast<T>(std::sin(precise_pi * turn));
}
template <typename T> T cospi(T x) {
  return static_cast<T>(std::sin(precise_pi * (0.5L - std::fabs(std::remainder(x, T{2})))));
}
SPOKE_INLINE float exp10(float x) { return __builtin_exp10f(x); }
SPOKE_INLINE double exp10(double x) { return __builtin_exp10(x); }
template <typename T> SPOKE_INLINE T rsqrt(T x) { return 1 / std::sqrt(x); }

} // namespace on_host

#define SPOKE_FROM_TARGET(name)                                                                    \
  SPOKE_INLINE float name(float x) {                                                               \
    return __spoke_on_device() ? __spoke_##name##_f32(x) : on_host::name(x);                       \
  }                                                                                                \
  SPOKE_INLINE double name(double x) {                                                             \
    return __spoke_on_device() ? __spoke_##name##_f64(x) : on_host::name(x);                       \
  }
SPOKE_FROM_TARGET(cospi)
SPOKE_FROM_TARGET(exp10)
SPOKE_FROM_TARGET(rsqrt)
SPOKE_FROM_TARGET(sinpi)
#undef SPOKE_FROM_TARGET

// Dividing by pi, rather than multiplying by its inverse, makes the quarter turns exact.
template <typename T> SPOKE_INLINE T acospi(T x) { return std::acos(x) / pi<T>; }
template <typename T> SPOKE_INLINE T asinpi(T x) { return std::asin(x) / pi<T>; }
template <typename T> SPOKE_INLINE T atanpi(T x) { return std::atan(x) / pi<T>; }
template <typename T> SPOKE_INLINE T atan2pi(T y, T x) { return std::atan2(y, x) / pi<T>; }

/// The signs of the zeros and poles come from x, since drivers get those of sinpi and cospi wrong.
template <typename T> SPOKE_INLINE T tanpi(T x) {
  const T rest = x - std::rint(x);
  const T at_zero = std::rint(x / 2) * 2 == x ? x : -x;
  return std::copysign(scalar::sinpi(rest) / scalar::cospi(rest), rest == 0 ? at_zero : rest);
}

template <typename T> SPOKE_INLINE T maxmag(T x, T y) {
  return std::fabs(x) > std::fabs(y) ? x : std::fabs(y) > std::fabs(x) ? y : std::fmax(x, y);
}
template <typename T> SPOKE_INLINE T minmag(T x, T y) {
  return std::fabs(x) < std::fabs(y) ? x : std::fabs(y) < std::fabs(x) ? y : std::fmin(x, y);
}

/// Also for half.
template <typename T> SPOKE_INLINE T mad(T a, T b, T c) { return a * b + c; }

/// Also for half, where a sum in float would round twice.
template <typename T> SPOKE_INLINE T fma(T a, T b, T c) {
  if constexpr (std::is_same_v<T, half>) {
#ifdef __SPOKE__
    if (__spoke_on_device())
      return __builtin_fmaf16(__builtin_bit_cast(_Float16, a), __builtin_bit_cast(_Float16, b),
                              __builtin_bit_cast(_Float16, c));
#endif
    return static_cast<double>(a) * b + c;
  } else {
    return std::fma(a, b, c);
  }
}

/// Also for half.
template <typename T> SPOKE_INLINE T nextafter(T x, T y) {
  using bits = unsigned_bits_t<T>;
  if (std::isunordered(detail::widen(x), detail::widen(y))) return x + y;
  if (x == y) return y;
  const T smallest = std::numeric_limits<T>::denorm_min();
  if (x == 0) return y < 0 ? -smallest : smallest;
  const int step = (x < y) == (x > 0) ? 1 : -1;
  return __builtin_bit_cast(T, static_cast<bits>(__builtin_bit_cast(bits, x) + step));
}

template <typename T> SPOKE_INLINE T powr(T x, T y) {
  const bool is_undefined = !(x >= 0) || std::isnan(y) || (x == 1 && std::isinf(y)) ||
                            (y == 0 && (x == 0 || std::isinf(x)));
  const T power = std::pow(std::fabs(x), y);
  return is_undefined ? not_a_number<T> : power;
}

template <typename T> SPOKE_INLINE T pown(T x, int n) {
  if constexpr (std::is_same_v<T, double>) {
    return std::pow(x, static_cast<T>(n));
  } else {
    // A float holds 24 bits of n. With more, only an x next to 1 has a finite power other than 0,
    // and for such an x the power of n's last bits is linear. The bounds leave other powers alone.
    const int rest = n > (1 << 24) || n < -(1 << 24) ? n % 128 : 0;
    const T beyond_one = std::fmax(std::fmin(std::fabs(x) - 1, T{0x1p-8}), T{-0x1p-8});
    const T power =
        std::pow(std::fabs(x), static_cast<T>(n - rest)) * (1 + static_cast<T>(rest) * beyond_one);
    return n & 1 ? std::copysign(power, x) : power;
  }
}

template <typename T> SPOKE_INLINE T rootn(T x, int n) {
  const T degree = static_cast<T>(n), exponent = 1 / degree;
  T root = std::pow(std::fabs(x), exponent);
  // The power magnifies the rounding of 1/n by log x, so put back what was lost.
  const T lost = std::fma(-exponent, degree, T{1}) * exponent;
  if (std::isnormal(root)) root = std::fma(root, lost * std::log(std::fabs(x)), root);
  if (n & 1) return std::copysign(root, x);
  return n == 0 || x < 0 ? not_a_number<T> : root;
}

template <typename Code>
using floating_of_size_t = std::conditional_t<sizeof(Code) == 2, half,
                                              std::conditional_t<sizeof(Code) == 4, float, double>>;

template <typename Code> SPOKE_INLINE floating_of_size_t<Code> nan(Code code) {
  using T = floating_of_size_t<Code>;
  constexpr Code payload = (Code{1} << (std::numeric_limits<T>::digits - 2)) - 1;
  const Code quiet = __builtin_bit_cast(Code, std::numeric_limits<T>::quiet_NaN());
  return __builtin_bit_cast(T, static_cast<Code>(quiet | (code & payload)));
}

// The functions with a second result. All of them are also for half.

template <typename T> SPOKE_INLINE T fract(T &whole, T x) {
  const auto wide = detail::widen(x);
  whole = std::floor(wide);
  if (std::isnan(wide)) return x;
  if (wide == 0 || std::isinf(wide)) return std::copysign(decltype(wide){0}, wide);
  constexpr T below_one = 1 - std::numeric_limits<T>::epsilon() / 2;
  return std::fmin(wide - std::floor(wide), detail::widen(below_one));
}

template <typename T> SPOKE_INLINE T modf(T &whole, T x) {
  const auto wide = detail::widen(x);
  whole = std::trunc(wide);
  return std::copysign(std::isinf(wide) ? 0 : wide - std::trunc(wide), wide);
}

template <typename T> SPOKE_INLINE T sincos(T &cosine, T x) {
  cosine = std::cos(detail::widen(x));
  return std::sin(detail::widen(x));
}

template <typename T> SPOKE_INLINE T frexp(int &exponent, T x) {
  return std::frexp(detail::widen(x), &exponent);
}

template <typename T> SPOKE_INLINE T lgamma_r(int &sign, T x) {
  const auto wide = detail::widen(x), below = std::floor(wide);
  const bool is_odd = std::floor(below / 2) * 2 != below;
  sign = wide <= 0 && wide == below ? 0 : wide < 0 && is_odd ? -1 : 1;
  return std::lgamma(wide);
}

/// SYCL asks for seven bits of the quotient, where C promises three.
template <typename T> T remquo(int &quotient, T x, T y) {
  using wide = widened_t<T>;
  const wide remainder = std::remainder(wide{x}, wide{y}), divisor = std::fabs(wide{y});
  quotient = 0;
  if (std::isnan(remainder) || std::isinf(divisor)) return remainder;

  // Taking out multiples of 128 y is exact. What is left is within a few roundings of a whole
  // multiple of y, once the remainder is gone too.
  const wide reduced = std::fmod(std::fabs(wide{x}), 128 * divisor);
  const wide excess = std::signbit(wide{x}) ? -remainder : remainder;
  const wide scale = divisor < 1 ? wide{0x1p60F} : wide{0x1p-8F};
  const int bits =
      static_cast<int>(std::rint((reduced * scale - excess * scale) / (divisor * scale))) & 127;
  quotient = std::signbit(wide{x}) != std::signbit(wide{y}) ? -bits : bits;
  return remainder;
}

} // namespace sycl::detail::scalar
