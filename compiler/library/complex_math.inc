// What std::complex calls: <complex.h>, and the compiler's products and quotients. The inverse
// functions use Kahan's formulas, which keep the sign of zero on a branch cut.

#include <cmath>
#include <limits>

namespace spoke::library {

template <typename T> struct complex {
  T re, im;
};

template <typename T> constexpr T infinity = std::numeric_limits<T>::infinity();

template <typename T> bool is_infinite(complex<T> z) { return std::isinf(z.re) || std::isinf(z.im); }
template <typename T> bool is_finite(complex<T> z) {
  return std::isfinite(z.re) && std::isfinite(z.im);
}
template <typename T> bool is_lost(complex<T> z) { return std::isnan(z.re) && std::isnan(z.im); }

template <typename T> complex<T> times(complex<T> a, complex<T> b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}
template <typename T> complex<T> times(complex<T> z, T factor) {
  return {z.re * factor, z.im * factor};
}
template <typename T> complex<T> conjugate(complex<T> z) { return {z.re, -z.im}; }
template <typename T> complex<T> times_i(complex<T> z) { return {-z.im, z.re}; }
template <typename T> complex<T> over_i(complex<T> z) { return {z.im, -z.re}; }

/// Where z points, as finite numbers: an infinity has parts of 1 and 0, and NaN counts as 0.
template <typename T> complex<T> direction(complex<T> z) {
  const auto part = [infinite = is_infinite(z)](T x) {
    return infinite || std::isnan(x) ? std::copysign(std::isinf(x) ? T{1} : T{0}, x) : x;
  };
  return {part(z.re), part(z.im)};
}

/// As C has it, an infinite operand gives an infinity even where the plain formula gives NaN.
template <typename T> complex<T> multiply(complex<T> a, complex<T> b) {
  const complex<T> product = times(a, b);
  if (!is_lost(product) || !(is_infinite(a) || is_infinite(b))) return product;
  return times(times(direction(a), direction(b)), infinity<T>);
}

/// Smith's method, which squares nothing and so overflows only near the ends of the range.
template <typename T> complex<T> divide(complex<T> a, complex<T> b) {
  const bool is_steep = std::fabs(b.re) < std::fabs(b.im);
  const complex<T> top = is_steep ? over_i(a) : a, bottom = is_steep ? over_i(b) : b;
  const T slope = bottom.im / bottom.re, divisor = bottom.re + bottom.im * slope;
  const complex<T> quotient{(top.re + top.im * slope) / divisor,
                            (top.im - top.re * slope) / divisor};
  if (!is_lost(quotient)) return quotient;
  if (b.re == 0 && b.im == 0) return times(a, std::copysign(infinity<T>, b.re));
  if (is_infinite(a) && is_finite(b)) return times(times(direction(a), conjugate(b)), infinity<T>);
  if (is_finite(a) && is_infinite(b)) return times(times(a, conjugate(direction(b))), T{0});
  return quotient;
}

/// `factor * part`, where a part of 0 stays 0 whatever the factor.
template <typename T> T scale_part(T factor, T part) {
  return part == 0 ? std::copysign(T{1}, factor) * part : factor * part;
}

template <typename T> complex<T> cproj(complex<T> z) {
  return is_infinite(z) ? complex<T>{infinity<T>, std::copysign(T{0}, z.im)} : z;
}

template <typename T> complex<T> cexp(complex<T> z) {
  const T size = std::exp(z.re);
  if (size == 0 && !std::isfinite(z.im)) return {0, 0};
  return {size * std::cos(z.im), scale_part(size, std::sin(z.im))};
}

template <typename T> complex<T> clog(complex<T> z) {
  const T size = std::hypot(z.re, z.im);
  const T larger = std::fmax(std::fabs(z.re), std::fabs(z.im));
  const T smaller = std::fmin(std::fabs(z.re), std::fabs(z.im));
  // Near the unit circle, rounding the size would lose most of its logarithm.
  const T re = size > T{0.75} && size < T{1.5}
                   ? std::log1p(std::fma(smaller, smaller, (larger - 1) * (larger + 1))) / 2
                   : std::log(size);
  return {re, std::atan2(z.im, z.re)};
}

template <typename T> complex<T> csqrt(complex<T> z) {
  if (std::isinf(z.im)) return {infinity<T>, z.im};
  if (z.re == 0 && z.im == 0) return {0, z.im};
  // The sum below must neither overflow nor be subnormal.
  const T unit = std::fmax(std::fabs(z.re), std::fabs(z.im)) > 1 ? T{2} : T{0x1p-30};
  const complex<T> scaled = times(z, 1 / (unit * unit));
  const T larger = unit * std::sqrt((std::fabs(scaled.re) + std::hypot(scaled.re, scaled.im)) / 2);
  const T smaller = std::fabs(z.im) / (2 * larger);
  if (z.re < 0) return {smaller, std::copysign(larger, z.im)};
  return {larger, std::copysign(smaller, z.im)};
}

template <typename T> complex<T> cpow(complex<T> z, complex<T> exponent) {
  if (exponent.re == 0 && exponent.im == 0) return {1, 0};
  return cexp(multiply(exponent, clog(z)));
}

template <typename T> complex<T> csinh(complex<T> z) {
  return {std::sinh(z.re) * std::cos(z.im), scale_part(std::cosh(z.re), std::sin(z.im))};
}
template <typename T> complex<T> ccosh(complex<T> z) {
  return {std::cosh(z.re) * std::cos(z.im), scale_part(std::sinh(z.re), std::sin(z.im))};
}
template <typename T> complex<T> ctanh(complex<T> z) {
  const T sine = std::sin(z.im), cosine = std::cos(z.im);
  if (std::fabs(z.re) > T{std::numeric_limits<T>::digits} / 2)
    return {std::copysign(T{1}, z.re), 4 * sine * cosine * std::exp(-2 * std::fabs(z.re))};
  const T sinh = std::sinh(z.re), divisor = sinh * sinh + cosine * cosine;
  return {sinh * std::cosh(z.re) / divisor, sine * cosine / divisor};
}

template <typename T> complex<T> casin(complex<T> z) {
  const auto below = csqrt<T>({1 - z.re, -z.im}), above = csqrt<T>({1 + z.re, z.im});
  return {std::atan2(z.re, times(below, above).re), std::asinh(times(conjugate(below), above).im)};
}
template <typename T> complex<T> cacos(complex<T> z) {
  const auto below = csqrt<T>({1 - z.re, -z.im}), above = csqrt<T>({1 + z.re, z.im});
  return {2 * std::atan2(below.re, above.re), std::asinh(times(conjugate(above), below).im)};
}
template <typename T> complex<T> cacosh(complex<T> z) {
  const auto below = csqrt<T>({z.re - 1, z.im}), above = csqrt<T>({z.re + 1, z.im});
  return {std::asinh(times(conjugate(below), above).re), 2 * std::atan2(below.im, above.re)};
}
template <typename T> complex<T> catanh(complex<T> z) {
  const T x = std::fabs(z.re), distance = std::hypot(1 - x, z.im);
  const T re = is_infinite(z) ? 0 : std::log1p(4 * (x / distance) / distance) / 4;
  return {std::copysign(re, z.re), std::atan2(z.im, ((1 - x) * (1 + x) - z.im * z.im) / 2) / 2};
}

template <typename T> complex<T> csin(complex<T> z) { return over_i(csinh(times_i(z))); }
template <typename T> complex<T> ccos(complex<T> z) { return ccosh(times_i(z)); }
template <typename T> complex<T> ctan(complex<T> z) { return over_i(ctanh(times_i(z))); }
template <typename T> complex<T> casinh(complex<T> z) { return times_i(casin(over_i(z))); }
template <typename T> complex<T> catan(complex<T> z) { return over_i(catanh(times_i(z))); }

// C's complex types, which the ABI passes in its own way.
inline complex<float> from_c(__complex__ float z) { return {__real__ z, __imag__ z}; }
inline complex<double> from_c(__complex__ double z) { return {__real__ z, __imag__ z}; }
inline __complex__ float to_c(complex<float> z) { return {z.re, z.im}; }
inline __complex__ double to_c(complex<double> z) { return {z.re, z.im}; }

namespace c_names {
extern "C" {

#define SPOKE_COMPLEX_UNARY(T, f, name)                                                            \
  __complex__ T name##f(__complex__ T z) { return to_c(library::name(from_c(z))); }

// For the type T, whose functions have the suffix f and whose helpers the letter `mode`.
#define SPOKE_COMPLEX_MATH(T, f, mode)                                                             \
  __complex__ T __mul##mode##c3(T a, T b, T c, T d) { return to_c(multiply<T>({a, b}, {c, d})); }  \
  __complex__ T __div##mode##c3(T a, T b, T c, T d) { return to_c(divide<T>({a, b}, {c, d})); }    \
  T cabs##f(__complex__ T z) { return std::hypot(__real__ z, __imag__ z); }                        \
  T carg##f(__complex__ T z) { return std::atan2(__imag__ z, __real__ z); }                        \
  __complex__ T cpow##f(__complex__ T z, __complex__ T exponent) {                                 \
    return to_c(library::cpow(from_c(z), from_c(exponent)));                                       \
  }                                                                                                \
  SPOKE_COMPLEX_UNARY(T, f, cacos)                                                                 \
  SPOKE_COMPLEX_UNARY(T, f, cacosh)                                                                \
  SPOKE_COMPLEX_UNARY(T, f, casin)                                                                 \
  SPOKE_COMPLEX_UNARY(T, f, casinh)                                                                \
  SPOKE_COMPLEX_UNARY(T, f, catan)                                                                 \
  SPOKE_COMPLEX_UNARY(T, f, catanh)                                                                \
  SPOKE_COMPLEX_UNARY(T, f, ccos)                                                                  \
  SPOKE_COMPLEX_UNARY(T, f, ccosh)                                                                 \
  SPOKE_COMPLEX_UNARY(T, f, cexp)                                                                  \
  SPOKE_COMPLEX_UNARY(T, f, clog)                                                                  \
  SPOKE_COMPLEX_UNARY(T, f, cproj)                                                                 \
  SPOKE_COMPLEX_UNARY(T, f, csin)                                                                  \
  SPOKE_COMPLEX_UNARY(T, f, csinh)                                                                 \
  SPOKE_COMPLEX_UNARY(T, f, csqrt)                                                                 \
  SPOKE_COMPLEX_UNARY(T, f, ctan)                                                                  \
  SPOKE_COMPLEX_UNARY(T, f, ctanh)
SPOKE_COMPLEX_MATH(float, f, s)
SPOKE_COMPLEX_MATH(double, , d)
#undef SPOKE_COMPLEX_MATH
#undef SPOKE_COMPLEX_UNARY
}
} // namespace c_names
} // namespace spoke::library
