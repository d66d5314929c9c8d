// std::complex in a kernel agrees with the host's long double results, over the whole range.
// SPOKE_TEST_SAMPLES=1000000 sweeps more densely, and prints every function's worst error.
#include "support/checks.hpp"
#include "support/floats.hpp"

#include <complex>

namespace {

using namespace test;
using precise_complex = std::complex<precise>;

/// How a result is compared.
enum class check : std::uint8_t {
  /// Each part is within the limit, and has Annex G's special values.
  parts,
  /// The parts may cancel, so errors count against the larger. Any infinity is as good as another.
  whole,
  /// It is inline code of libstdc++ or clang, so the host's result in the same type counts too.
  inlined,
};

// X(check, limit in ulp, an expression of a and b)
// clang-format off
#define FUNCTIONS(X)                                                                               \
  X(parts, 4, std::abs(a))      X(parts, 6, std::arg(a))      X(parts, 0, std::proj(a))            \
  X(parts, 8, std::exp(a))      X(parts, 8, std::log(a))      X(parts, 8, std::sqrt(a))            \
  X(parts, 10, std::sin(a))     X(parts, 10, std::cos(a))     X(parts, 16, std::tan(a))            \
  X(parts, 10, std::sinh(a))    X(parts, 10, std::cosh(a))    X(parts, 16, std::tanh(a))           \
  X(parts, 12, std::asin(a))    X(parts, 12, std::acos(a))    X(parts, 12, std::atan(a))           \
  X(parts, 12, std::asinh(a))   X(parts, 12, std::acosh(a))   X(parts, 12, std::atanh(a))          \
  X(parts, 10, std::log10(a))   X(parts, 2, std::norm(a))                                          \
  X(whole, 6, a / b)            X(inlined, 3, a * b)          X(whole, 8, std::pow(a, b))          \
  X(inlined, 6, std::polar(std::fabs(a.real()), a.imag()))    X(inlined, 16, std::pow(a, -3))      \
  X(inlined, 8, std::pow(a, b.real()))                        X(inlined, 8, std::pow(a.real(), b))
// clang-format on

template <typename T> using operands = std::array<std::complex<T>, 2>;

template <typename T> std::complex<T> compute(int index, std::complex<T> a, std::complex<T> b) {
  int row = 0;
#define COMPUTE(kind, limit, expression)                                                           \
  if (index == row++) return expression;
  FUNCTIONS(COMPUTE)
  return {};
}

template <typename T> std::vector<operands<T>> make_samples() {
  float_sampler<T> random;
  const std::vector<T> special = float_sampler<T>::special_values({0.5, 1, 2, 2.5});
  const auto any_special = [&] { return special[random.integer(0, special.size() - 1)]; };
  std::vector<operands<T>> samples;
  for (const T re : special)
    for (const T im : special) {
      samples.push_back({{{re, im}, {any_special(), any_special()}}});
      samples.push_back({{{0, 0}, {re, im}}});
      samples.push_back({{{re, im}, {0, 0}}});
    }
  const auto any = [&]() -> std::complex<T> {
    const T size = random.next();
    const precise angle = random.between(-pi, pi);
    switch (random.integer(0, 5)) {
    case 0: return std::complex<T>(std::polar(random.near(1), angle));
    case 1: return std::complex<T>(std::polar<precise>(std::fabs(size), angle));
    case 2: return {any_special(), size};
    case 3: return {size, any_special()};
    default: return {size, random.next()};
    }
  };
  for (std::size_t left = sample_count(4000); left > 0; --left) samples.push_back({any(), any()});
  return samples;
}

bool is_infinite(precise_complex z) { return std::isinf(z.real()) || std::isinf(z.imag()); }
bool is_finite(precise_complex z) { return std::isfinite(z.real()) && std::isfinite(z.imag()); }

template <typename T>
precise error_of_parts(precise_complex got, precise_complex exact, precise_complex a) {
  // Annex G leaves signs open beside a NaN, and where an infinite size has an infinite angle.
  const bool has_signs = !std::isnan(std::norm(a) + std::norm(exact)) &&
                         !(std::isinf(a.real()) && std::isinf(a.imag()));
  const auto error = [&](precise part, precise wanted) {
    if (!has_signs && (wanted == 0 || std::isinf(wanted))) part = std::copysign(part, wanted);
    return error_in_ulps<T>(part, wanted, ulp_at<T>(wanted));
  };
  return std::max(error(got.real(), exact.real()), error(got.imag(), exact.imag()));
}

template <typename T> precise error_of_whole(precise_complex got, precise_complex exact) {
  if (is_infinite(exact)) return is_infinite(got) ? 0 : INFINITY;
  if (!is_finite(exact)) return is_finite(got) ? INFINITY : 0;
  const precise ulp = ulp_at<T>(std::max(std::fabs(exact.real()), std::fabs(exact.imag())));
  if (is_infinite(got) && is_infinite(std::complex<T>(exact))) return 0;
  // Adding zero drops the sign of a zero.
  return std::max(error_in_ulps<T>(got.real() + 0, exact.real() + 0, ulp),
                  error_in_ulps<T>(got.imag() + 0, exact.imag() + 0, ulp));
}

struct function {
  check kind;
  double limit;
  std::string_view name;
};
#define DESCRIBE(kind, limit, expression) {check::kind, limit, #expression},
constexpr function functions[] = {FUNCTIONS(DESCRIBE)};

template <typename T> precise error_at(int index, const operands<T> &sample, precise_complex got) {
  const precise_complex a = sample[0], b = sample[1], exact = compute(index, a, b);
  const check kind = functions[index].kind;
  if (kind == check::parts) return error_of_parts<T>(got, exact, a);
  precise error = error_of_whole<T>(got, exact);
  if (kind == check::inlined)
    error = std::min(error, error_of_whole<T>(got, compute(index, sample[0], sample[1])));
  const std::string_view name = functions[index].name;
  if (!name.starts_with("std::pow") || name.ends_with("-3)")) return error;

  const precise_complex base = name.starts_with("std::pow(a.real()") ? a.real() : a;
  const precise_complex exponent = name.ends_with("b.real())") ? b.real() : b;
  // Annex G gives powers no special values.
  if (!is_finite(base) || !is_finite(exponent)) return 0;
  if (exponent == 0.0L && got == 1.0L) return 0;
  const precise growth = std::abs(exponent * std::log(base));
  if (base == 0.0L) return error;
  if (is_infinite(got) && std::abs(exact) > std::numeric_limits<T>::max() / 2) return 0;
  // A power is that of e, whose exponent is rounded. Beyond this, that leaves the result no digit.
  return growth * std::numeric_limits<T>::epsilon() > 0.01 ? 0 : error / (1 + growth);
}

template <typename T> void sweep(sycl::queue &queue) {
  const std::vector<operands<T>> samples = make_samples<T>();
  const device_array<operands<T>> inputs(queue, samples);
  device_array<std::complex<T>> outputs(queue, samples.size());
  for (int index = 0; index < std::ssize(functions); ++index) {
    queue.parallel_for(samples.size(),
                       [index, in = inputs.data, out = outputs.data](std::size_t i) {
                         out[i] = compute(index, in[i][0], in[i][1]);
                       });
    const std::vector<std::complex<T>> results = outputs.read();
    expect_within(
        functions[index].name, functions[index].limit,
        tabulate(samples.size(),
                 [&](std::size_t i) { return error_at<T>(index, samples[i], results[i]); }),
        [&](std::ostream &out, std::size_t i) {
          const auto [a, b] = samples[i];
          out << "a=" << a << " b=" << b << ": " << results[i] << " for "
              << compute<precise>(index, a, b);
        });
  }
}

TEST(complex, is_accurate_for_float) {
  sycl::queue queue;
  sweep<float>(queue);
}

TEST(complex, is_accurate_for_double) {
  sycl::queue queue;
  SKIP_WITHOUT(queue, fp64);
  sweep<double>(queue);
}

TEST(complex, keeps_the_small_part_of_a_quotient) {
  using number = std::complex<float>;
  sycl::queue queue;
  device_array<number> values(queue, {{0x1p127F, 0x1p-127F}, {0x1p80F, 0x1p-80F}});
  queue.single_task([v = values.data] { v[0] /= v[1]; });
  EXPECT_EQ(values.read()[0], number(0x1p47F, -0x1p-113F));
}

} // namespace
