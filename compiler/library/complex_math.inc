// What std::complex calls: <complex.h>, and the compiler's products and quotients. No step leaves
// the range unless the result does, and none uses a wider type, which a device may lack. Special
// values are those of C's Annex G. The inverse functions use Kahan's formulas, which keep the sign
// of zero on a branch cut.

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace spoke::library {

template <typename T> struct complex {
  T re, im;
};

template <typename T> constexpr T infinity = std::numeric_limits<T>::infinity();
template <typename T> constexpr T not_a_number = std::numeric_limits<T>::quiet_NaN();

template <typename T> T larger_part(complex<T> z) {
  return std::fmax(std::fabs(z.re), std::fabs(z.im));
}
template <typename T> bool is_zero(complex<T> z) { return z.re == 0 && z.im == 0; }
template <typename T> bool is_infinite(complex<T> z) {
  return std::isinf(z.re) || std::isinf(z.im);
}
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

/// A number with an exponent of its own, so that its products stay in range.
template <typename T> struct unbounded {
  T fraction;
  int exponent;

  static unbounded of(T x) {
    unbounded split{};
    split.fraction = split_exponent(x, &split.exponent);
    // Below that of any other number, so that a zero never sets the exponent of a sum.
    if (x == 0) split.exponent = -8 * ieee<T>::bias;
    return split;
  }
  T fraction_at(int higher) const {
    return fraction * ieee<T>::power_of_two(std::max(exponent - higher, 4 - ieee<T>::bias));
  }
  unbounded operator*(unbounded other) const {
    return {fraction * other.fraction, exponent + other.exponent};
  }
  unbounded operator-() const { return {-fraction, exponent}; }
  unbounded operator+(unbounded other) const {
    const int higher = std::max(exponent, other.exponent);
    return {fraction_at(higher) + other.fraction_at(higher), higher};
  }
  T operator/(unbounded other) const {
    return scale(fraction / other.fraction, exponent - other.exponent);
  }
};

/// Whether products and quotients of three such parts are normal numbers.
template <typename T> bool is_moderate(complex<T> z) {
  const auto fits = [](T x) {
    const T bound = ieee<T>::power_of_two(ieee<T>::bias / 3 - 1), size = std::fabs(x);
    return size < bound && (size > 1 / bound || size == 0);
  };
  return fits(z.re) && fits(z.im);
}

template <typename T> complex<T> divide(complex<T> a, complex<T> b) {
  if (is_moderate(a) && is_moderate(b) && !is_zero(b)) [[likely]] {
    // Smith's method, which divides by a real number as exactly as reals do.
    const bool is_steep = std::fabs(b.re) < std::fabs(b.im);
    const complex<T> top = is_steep ? over_i(a) : a, bottom = is_steep ? over_i(b) : b;
    const T slope = bottom.im / bottom.re, divisor = bottom.re + bottom.im * slope;
    return {(top.re + top.im * slope) / divisor, (top.im - top.re * slope) / divisor};
  }
  const auto p = unbounded<T>::of(a.re), q = unbounded<T>::of(a.im);
  const auto r = unbounded<T>::of(b.re), s = unbounded<T>::of(b.im);
  const unbounded<T> divisor = r * r + s * s;
  const complex<T> quotient{(p * r + q * s) / divisor, (q * r + -p * s) / divisor};
  if (!is_lost(quotient)) return quotient;
  if (is_zero(b)) return times(a, std::copysign(infinity<T>, b.re));
  const complex<T> way = times(direction(a), conjugate(direction(b)));
  if (is_infinite(a) && is_finite(b)) return times(way, infinity<T>);
  if (is_finite(a) && is_infinite(b))
    return {std::copysign(T{0}, way.re), std::copysign(T{0}, way.im)};
  return quotient;
}

template <typename T> complex<T> cproj(complex<T> z) {
  return is_infinite(z) ? complex<T>{infinity<T>, std::copysign(T{0}, z.im)} : z;
}

/// An argument of exp, cosh or sinh, brought down to where they do not overflow. Their product
/// with a sine may be finite although they are not.
template <typename T> struct lowered_exponent {
  static constexpr T highest = sizeof(T) == 4 ? 88 : 709, step = sizeof(T) == 4 ? 64 : 512;
  static constexpr T exp_of_step = sizeof(T) == 4 ? 6.235149080811617e27 : 2.2844135865397565e222;
  T rest, first_factor = 1, second_factor = 1;

  /// After two steps, the product with even the least sine overflows.
  explicit lowered_exponent(T x) : rest(x) {
    if (rest > highest) rest -= step, first_factor = exp_of_step;
    if (rest > highest) rest -= step, second_factor = exp_of_step;
    if (rest > highest && std::isfinite(x)) rest = highest;
  }

  /// `part` times the function whose value at `rest` is `size`. A zero outweighs anything else.
  T times(T size, T part) const {
    if (part == 0) return std::copysign(T{1}, size) * part;
    if (size == 0 && std::isnan(part)) return size;
    return part * first_factor * second_factor * size;
  }
};

/// The cosine, but 1 where an infinite size has no angle: the result is then still infinite.
template <typename T> T cosine_of(complex<T> z) {
  return std::isinf(z.re) && !std::isfinite(z.im) ? 1 : std::cos(z.im);
}

template <typename T> complex<T> cexp(complex<T> z) {
  if (std::isfinite(z.re) && !std::isfinite(z.im)) return {not_a_number<T>, not_a_number<T>};
  const lowered_exponent<T> x(z.re);
  const T size = std::exp(x.rest);
  return {x.times(size, cosine_of(z)), x.times(size, std::sin(z.im))};
}

/// x^2 + y^2 - 1, with all its digits even on the unit circle. x is the larger of the two.
template <typename T> T norm_minus_one(T x, T y) {
  const T xx = x * x, yy = y * y;
  const T rough = yy < T{0.25} ? (xx - 1) + yy : (xx - T{0.5}) + (yy - T{0.5});
  return rough + std::fma(x, x, -xx) + std::fma(y, y, -yy);
}

/// log |z|, also where |z| would overflow or be subnormal.
template <typename T> T log_of_size(complex<T> z) {
  constexpr T shift = 60, factor = 0x1p60;
  const T larger = larger_part(z);
  const T side = larger > factor ? T{1} : larger < 1 / factor ? T{-1} : T{0};
  const complex<T> scaled = times(z, side > 0 ? 1 / factor : side < 0 ? factor : 1);
  return std::log(std::hypot(scaled.re, scaled.im)) + side * (shift * std::numbers::ln2_v<T>);
}

template <typename T> complex<T> clog(complex<T> z) {
  const T larger = larger_part(z), smaller = std::fmin(std::fabs(z.re), std::fabs(z.im));
  // Near the unit circle, rounding the size would lose most of its logarithm.
  const bool is_near_circle = larger > T{0.5} && larger < 2 && is_finite(z);
  return {is_near_circle ? std::log1p(norm_minus_one(larger, smaller)) / 2 : log_of_size(z),
          std::atan2(z.im, z.re)};
}

template <typename T> complex<T> csqrt(complex<T> z) {
  if (std::isinf(z.im)) return {infinity<T>, z.im};
  if (is_zero(z)) return {0, z.im};
  // The sum below must neither overflow nor be subnormal.
  const bool is_large = larger_part(z) > 1;
  const complex<T> scaled = times(z, is_large ? T{0.25} : T{0x1p60});
  const T larger = (is_large ? T{2} : T{0x1p-30}) *
                   std::sqrt((std::fabs(scaled.re) + std::hypot(scaled.re, scaled.im)) / 2);
  const T smaller = std::fabs(z.im) / (2 * larger);
  if (z.re < 0) return {smaller, std::copysign(larger, z.im)};
  return {larger, std::copysign(smaller, z.im)};
}

template <typename T> complex<T> cpow(complex<T> z, complex<T> exponent) {
  if (is_zero(exponent)) return {1, 0};
  return cexp(multiply(exponent, clog(z)));
}

template <typename T> complex<T> csinh(complex<T> z) {
  const lowered_exponent<T> x(std::fabs(z.re));
  return {x.times(std::sinh(std::copysign(x.rest, z.re)), cosine_of(z)),
          x.times(std::cosh(x.rest), std::sin(z.im))};
}
template <typename T> complex<T> ccosh(complex<T> z) {
  const lowered_exponent<T> x(std::fabs(z.re));
  return {x.times(std::cosh(x.rest), cosine_of(z)),
          x.times(std::sinh(std::copysign(x.rest, z.re)), std::sin(z.im))};
}
template <typename T> complex<T> ctanh(complex<T> z) {
  if (std::isinf(z.re) && !std::isfinite(z.im))
    return {std::copysign(T{1}, z.re), std::copysign(T{0}, z.im)};
  const T sine = std::sin(z.im), cosine = std::cos(z.im);
  if (std::fabs(z.re) > T{std::numeric_limits<T>::digits} / 2) {
    const T decay = 2 * std::exp(-std::fabs(z.re));
    return {std::isnan(sine) ? sine : std::copysign(T{1}, z.re), sine * cosine * decay * decay};
  }
  const T sinh = std::sinh(z.re), divisor = sinh * sinh + cosine * cosine;
  return {z.re == 0 ? z.re : sinh * std::cosh(z.re) / divisor,
          z.im == 0 ? z.im : sine * (cosine / divisor)};
}

/// Whether 1 is nothing beside z, so that the inverse functions have their asymptotic forms.
template <typename T> bool is_far(complex<T> z) {
  return larger_part(z) > 1 / std::numeric_limits<T>::epsilon();
}

/// The arcsine's real part as the sides of an angle, which the arccosine takes the other way round.
template <typename T> struct arcsine {
  T opposite, adjacent, im;

  explicit arcsine(complex<T> z) : opposite(z.re), adjacent(std::fabs(z.im)) {
    if (is_far(z)) {
      im = log_of_size(z) + std::numbers::ln2_v<T>;
    } else {
      const auto below = csqrt<T>({1 - z.re, -z.im}), above = csqrt<T>({1 + z.re, z.im});
      adjacent = z.re == 0 ? 1 : times(below, above).re;
      im = std::asinh(times(conjugate(below), above).im);
    }
    im = std::copysign(im, z.im);
  }
};

template <typename T> complex<T> casin(complex<T> z) {
  const arcsine<T> angle(z);
  return {std::atan2(angle.opposite, angle.adjacent), angle.im};
}
template <typename T> complex<T> cacos(complex<T> z) {
  const arcsine<T> angle(z);
  return {std::atan2(angle.adjacent, angle.opposite), -angle.im};
}
template <typename T> complex<T> cacosh(complex<T> z) {
  const complex<T> angle = cacos(z);
  return {std::fabs(angle.im), std::copysign(angle.re, z.im)};
}
template <typename T> complex<T> catanh(complex<T> z) {
  constexpr T epsilon = std::numeric_limits<T>::epsilon();
  const T x = std::fabs(z.re), y = std::fabs(z.im);
  T re = 0,
    im = std::isnan(y) || (std::isnan(x) && !std::isinf(y)) ? x + y : std::numbers::pi_v<T> / 2;
  if (is_far(z)) {
    const T half_size = std::hypot(x / 2, y / 2);
    if (!is_infinite(z)) re = x / half_size / 4 / half_size;
  } else {
    const T distance = std::hypot(1 - x, y);
    if (distance < epsilon * epsilon)
      re = (std::numbers::ln2_v<T> - std::log(distance)) / 2;
    else if (x != 0)
      re = std::log1p(4 * x / distance / distance) / 4;
    im = std::atan2(2 * y, (1 - x) * (1 + x) - y * y) / 2;
  }
  return {std::copysign(re, z.re), std::copysign(im, z.im)};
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
