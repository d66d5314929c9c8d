// Each math function is within the error that SYCL allows, over its whole range.
// SPOKE_TEST_SAMPLES=1000000 sweeps more densely, and prints every function's worst error.
#include "support/checks.hpp"
#include "support/floats.hpp"

#include <climits>

namespace {

using namespace test;

/// What the functions that <cmath> lacks should give.
namespace reference {

precise sinpi(precise x) {
  const precise turn = std::remainder(x, 2.0L), size = std::fabs(turn);
  const precise value = std::sin(pi * std::min(size, 1 - size));
  return std::copysign(value, value == 0 ? x : turn);
}
precise cospi(precise x) { return std::sin(pi * (0.5L - std::fabs(std::remainder(x, 2.0L)))); }
precise powr(precise x, precise y) {
  return x < 0 || std::isnan(y * std::log(x)) ? NAN : std::pow(std::fabs(x), y);
}
precise rootn(precise x, int n) {
  if (n == 0 || (x < 0 && n % 2 == 0)) return NAN;
  return std::copysign(std::pow(std::fabs(x), 1.0L / n), n % 2 ? x : 1);
}
precise maxmag(precise x, precise y) {
  return std::fabs(x) > std::fabs(y) ? x : std::fabs(y) > std::fabs(x) ? y : std::fmax(x, y);
}
template <typename T> precise fract(precise x) {
  if (x == 0 || std::isinf(x)) return std::copysign(0.0L, x);
  return std::min(x - std::floor(x), 1 - ulp_at<T>(0.5L));
}
template <typename T> precise nextafter(precise x, precise y) {
  if (x == y || std::isunordered(x, y)) return x == y ? y : NAN;
  if (std::isinf(x)) return std::copysign(precise(std::numeric_limits<T>::max()), x);
  const precise step = ulp_at<T>(std::nextafter(x, y)), next = x < y ? x + step : x - step;
  return next == 0 ? std::copysign(0.0L, x) : next;
}
precise quotient_bits(precise x, precise y) {
  const precise rest = std::remainder(x, y);
  if (std::isnan(rest) || std::isinf(y)) return 0;
  return static_cast<int>(std::rint((std::fmod(x, 128 * y) - rest) / y)) % 128;
}
precise sign_of_gamma(precise x) {
  if (x <= 0 && x == std::floor(x)) return 0;
  return x < 0 && std::fmod(std::floor(x), 2.0L) != 0 ? -1 : 1;
}
precise length(precise x, precise y, precise z) { return std::sqrt(x * x + y * y + z * z); }
precise normalized(precise x, precise y, precise z) {
  const precise size = length(x, y, z);
  if (!std::isinf(size)) return size == 0 ? x : x / size;
  return std::copysign(precise(std::isinf(x)), x) /
         length(std::isinf(x), std::isinf(y), std::isinf(z));
}

} // namespace reference

/// For functions that may give either zero.
template <typename T> T unsigned_zero(T x) { return x == 0 ? T(0) : x; }

// X(limit in ulp, the same for half, what a kernel computes, its reference), of the numbers x, y
// and z and the int n. A kernel has `real` and `whole` for second results. The functions of sycl
// call those of std, where there are any.
// clang-format off
#define AS_IN_STD(X, limit, half_limit, name, ...)                                                 \
  X(limit, half_limit, sycl::name(__VA_ARGS__), std::name(__VA_ARGS__))
#define FUNCTIONS(X)                                                                               \
  AS_IN_STD(X, 4, 2, acos, x)        AS_IN_STD(X, 4, 2, acosh, x)                                  \
  AS_IN_STD(X, 4, 2, asin, x)        AS_IN_STD(X, 4, 2, asinh, x)                                  \
  AS_IN_STD(X, 5, 2, atan, x)        AS_IN_STD(X, 5, 2, atanh, x)                                  \
  AS_IN_STD(X, 6, 2, atan2, x, y)    AS_IN_STD(X, 2, 2, cbrt, x)                                   \
  AS_IN_STD(X, 0, 0, ceil, x)        AS_IN_STD(X, 4, 2, cos, x)                                    \
  AS_IN_STD(X, 4, 2, cosh, x)        AS_IN_STD(X, 16, 4, erf, x)                                   \
  AS_IN_STD(X, 16, 4, erfc, x)       AS_IN_STD(X, 3, 2, exp, x)                                    \
  AS_IN_STD(X, 3, 2, exp2, x)        AS_IN_STD(X, 3, 2, expm1, x)                                  \
  AS_IN_STD(X, 0.5, 0.5, fdim, x, y) AS_IN_STD(X, 0, 0, floor, x)                                  \
  AS_IN_STD(X, 0, 0, fmod, x, y)     AS_IN_STD(X, 0.5, 0.5, fma, x, y, z)                          \
  AS_IN_STD(X, 4, 2, hypot, x, y)    AS_IN_STD(X, 0.5, 0.5, ldexp, x, n)                           \
  AS_IN_STD(X, 3, 2, log, x)         AS_IN_STD(X, 3, 2, log2, x)                                   \
  AS_IN_STD(X, 3, 2, log10, x)       AS_IN_STD(X, 2, 2, log1p, x)                                  \
  AS_IN_STD(X, 0, 0, logb, x)        AS_IN_STD(X, 16, 4, pow, x, y)                                \
  AS_IN_STD(X, 0, 0, remainder, x, y) AS_IN_STD(X, 0, 0, rint, x)                                  \
  AS_IN_STD(X, 0, 0, round, x)       AS_IN_STD(X, 4, 2, sin, x)                                    \
  AS_IN_STD(X, 4, 2, sinh, x)        AS_IN_STD(X, 5, 2, tan, x)                                    \
  AS_IN_STD(X, 5, 2, tanh, x)        AS_IN_STD(X, 16, 4, tgamma, x)                                \
  AS_IN_STD(X, 0, 0, trunc, x)                                                                     \
  X(sizeof(T) == 8 ? 0.5 : 3, 1, sycl::sqrt(x), std::sqrt(x))                                      \
  X(sizeof(T) == 8 ? 0.5 : 2.5, 1, x / y, x / y)                                                   \
  X(5, 2, sycl::acospi(x), std::acos(x) / pi)                                                      \
  X(5, 2, sycl::asinpi(x), std::asin(x) / pi)                                                      \
  X(5, 2, sycl::atanpi(x), std::atan(x) / pi)                                                      \
  X(6, 2, sycl::atan2pi(x, y), std::atan2(x, y) / pi)                                              \
  X(4, 2, sycl::cospi(x), reference::cospi(x))                                                     \
  X(4, 2, sycl::sinpi(x), reference::sinpi(x))                                                     \
  X(6, 2, sycl::tanpi(x), reference::sinpi(x) / reference::cospi(x))                               \
  X(3, 2, sycl::exp10(x), std::pow(10.0L, x))                                                      \
  X(2, 1, sycl::rsqrt(x), 1 / std::sqrt(x))                                                        \
  X(16, 4, sycl::pown(x, n), std::pow(x, precise(n)))                                              \
  X(16, 4, sycl::powr(x, y), reference::powr(x, y))                                                \
  X(16, 4, sycl::rootn(x, n), reference::rootn(x, n))                                              \
  X(2, 2, sycl::degrees(x), x * 180 / pi)                                                          \
  X(2, 2, sycl::radians(x), x * pi / 180)                                                          \
  X(0, 0, unsigned_zero(sycl::fmin(x, y)), unsigned_zero(std::fmin(x, y)))                         \
  X(0, 0, unsigned_zero(sycl::maxmag(x, y)), unsigned_zero(reference::maxmag(x, y)))               \
  X(0, 0, sycl::nextafter(x, y), reference::nextafter<T>(x, y))                                    \
  X(0.5, 0.5, sycl::fract(x, &real), reference::fract<T>(x))                                       \
  X(0, 0, sycl::modf(x, &real), std::modf(x, &real))                                               \
  X(0, 0, sycl::frexp(x, &whole), std::frexp(x, &whole))                                           \
  X(0, 0, (sycl::frexp(x, &whole), whole), (std::frexp(x, &whole), whole))                         \
  X(0, 0, sycl::ilogb(x) % 2000, std::ilogb(x) % 2000)                                             \
  X(0, 0, (sycl::remquo(x, y, &whole), whole), reference::quotient_bits(x, y))                     \
  X(0, 0, (sycl::lgamma_r(x, &whole), whole), reference::sign_of_gamma(x))                         \
  /* SYCL sets lgamma no limit, since it cancels at its negative zeros. */                         \
  X(16, 4, sycl::lgamma(sycl::fabs(x)), std::lgamma(std::fabs(x)))                                 \
  X(64, 8, sycl::fmax(sycl::lgamma(x), T(4)), std::fmax(std::lgamma(x), precise(4))) \
  X(4.25, 2, sycl::length(sycl::vec<T, 3>(x, y, z)), reference::length(x, y, z))                   \
  X(5, 2, sycl::normalize(sycl::vec<T, 3>(x, y, z))[0], reference::normalized(x, y, z))
// clang-format on

template <typename T> struct operands {
  T x, y, z;
  int n;
};

template <typename T> std::vector<operands<T>> make_samples() {
  using limits = std::numeric_limits<T>;
  std::vector<operands<T>> samples;
  float_sampler<T> random;
  const std::vector<T> special = float_sampler<T>::special_values(
      {T(0.25), T(0.5), 1 - limits::epsilon() / 2, T(1), 1 + limits::epsilon(), T(1.5), T(2),
       T(2.5), T(3), 1 / limits::epsilon() + 1, limits::min() - limits::denorm_min()});
  const std::array counts{0, 1, -1, 2, -2, 3, -3, INT_MAX, INT_MIN};
  for (const T x : special)
    for (std::size_t i = 0; i < special.size(); ++i)
      samples.push_back({x, special[i], special[random.integer(0, special.size() - 1)],
                         counts[i % counts.size()]});

  for (std::size_t left = sample_count(5000); left > 0; --left) {
    const T x = random.next();
    operands<T> sample{x, random.next(), random.next(), random.integer(-40, 40)};
    // The exponent that a power or a scaled x is to have: any, or one near the subnormals.
    const precise exponent =
        random.between(float_sampler<T>::lowest_exponent - 2,
                       random.integer(0, 1) ? limits::max_exponent + 2 : limits::min_exponent + 2);
    const precise size = std::log2(std::fabs(precise(x)));
    const auto to_int = [](precise n) { return std::fabs(n) < INT_MAX ? static_cast<int>(n) : 7; };
    switch (random.integer(0, 4)) {
    case 0: sample.y = T(exponent / size), sample.n = to_int(exponent / size); break;
    case 1: sample.y = T(std::rint(exponent / size)), sample.n = to_int(exponent - size); break;
    case 2: sample.y = T(random.near(precise(x) * 2 / random.integer(1, 300))); break;
    case 3: sample.z = T(random.near(-precise(x) * precise(sample.y))); break;
    default: break;
    }
    samples.push_back(sample);
  }
  return samples;
}

template <typename T> struct function {
  const char *name;
  double limit;
  precise (*exact)(precise, precise, precise, int);
};

/// Whether the driver's own function, which a kernel calls directly, is known to miss its limit.
template <typename T> bool is_fault_of_driver(const sycl::device &device, std::string_view name) {
  if (device.get_platform().get_info<sycl::info::platform::name>() != "Portable Computing Language")
    return false;
  // Zeros of the wrong sign, and an exp that overflows a little early.
  return name == "sycl::cospi(x)" || name == "sycl::sinpi(x)" || name == "sycl::tgamma(x)" ||
         (name == "sycl::exp(x)" && std::is_same_v<T, double>);
}

/// One kernel for all functions, since each kernel takes its time to build.
template <typename T> T compute(int index, T x, T y, T z, int n) {
  T real = 0;
  int whole = 0, row = 0;
#define COMPUTE(limit, half_limit, computed, exact)                                                \
  if (index == row++) return computed;
  FUNCTIONS(COMPUTE)
  return 0;
}

template <typename T> void sweep(sycl::queue &queue) {
#define DESCRIBE(limit, half_limit, computed, exact)                                               \
  {#computed, std::array<double, 2>{limit, half_limit}[sizeof(T) == 2],                            \
   [](precise x, [[maybe_unused]] precise y, [[maybe_unused]] precise z,                           \
      [[maybe_unused]] int n) -> precise {                                                         \
     [[maybe_unused]] precise real = 0;                                                            \
     [[maybe_unused]] int whole = 0;                                                               \
     return exact;                                                                                 \
   }},
  const function<T> functions[] = {FUNCTIONS(DESCRIBE)};
  const std::vector<operands<T>> samples = make_samples<T>();
  const device_array<operands<T>> inputs(queue, samples);
  device_array<T> outputs(queue, samples.size());

  for (int index = 0; const auto &[name, limit, exact] : functions) {
    queue.parallel_for(samples.size(),
                       [index, in = inputs.data, out = outputs.data](std::size_t i) {
                         out[i] = compute(index, in[i].x, in[i].y, in[i].z, in[i].n);
                       });
    ++index;
    const std::vector<T> results = outputs.read();
    if (is_fault_of_driver<T>(queue.get_device(), name)) {
      std::cout << "Skipped, since the driver's own is known to be wrong: " << name << '\n';
      continue;
    }
    const auto wanted = [&](std::size_t i) {
      return exact(samples[i].x, samples[i].y, samples[i].z, samples[i].n);
    };
    const auto error = [&](std::size_t i) {
      const precise value = wanted(i);
      return error_in_ulps<T>(results[i], value, ulp_at<T>(value));
    };
    expect_within(name, limit, tabulate(samples.size(), error),
                  [&](std::ostream &out, std::size_t i) {
                    const auto [x, y, z, n] = samples[i];
                    out << "x=" << x << " y=" << y << " z=" << z << " n=" << n << ": " << results[i]
                        << " for " << wanted(i);
                  });
  }
}

TEST(math_accuracy, holds_for_float) {
  sycl::queue queue;
  sweep<float>(queue);
}

TEST(math_accuracy, holds_for_double) {
  sycl::queue queue;
  SKIP_WITHOUT(queue, fp64);
  sweep<double>(queue);
}

TEST(math_accuracy, holds_for_half) {
  sycl::queue queue;
  SKIP_WITHOUT(queue, fp16);
  sweep<sycl::half>(queue);
}

} // namespace
