// DPC++'s extensions of numbers and pointers: bfloat16, complex, native math and device_ptr.
#include "support/checks.hpp"
#include "support/on_device.hpp"

#include <sycl/ext/oneapi/experimental/sycl_complex.hpp>
#include <sycl/half_type.hpp>

#include <complex>
#include <random>
#include <unordered_set>

static_assert(SYCL_EXT_ONEAPI_BFLOAT16 == 1 && SYCL_EXT_ONEAPI_BFLOAT16_MATH_FUNCTIONS == 1);
static_assert(SYCL_EXT_ONEAPI_COMPLEX == 1 && SYCL_EXT_ONEAPI_NATIVE_MATH == 1);
static_assert(SYCL_EXT_INTEL_USM_ADDRESS_SPACES == 2 && SYCL_EXT_ONEAPI_CUDA_TEX_CACHE_READ == 1);

namespace {

using namespace test;
namespace experimental = sycl::ext::oneapi::experimental;
namespace intel = sycl::ext::intel;
using experimental::complex;
using std::is_same_v;
using sycl::half;
using sycl::marray;
using sycl::ext::oneapi::bfloat16;

template <typename T, typename Function> auto once_on_device(T value, Function function) {
  return on_device(std::vector{value}, function).front();
}

TEST(a_vec_of_one, takes_any_scalar_in_braces) {
  const auto results = once_on_device(16777217, [](int x) {
    const sycl::vec<unsigned, 1> copied = {-x};
    return std::array<long, 3>{static_cast<long>(sycl::vec<float, 1>{x}[0]),
                               sycl::vec<short, 1>{x}[0], copied[0]};
  });
  EXPECT_EQ(results, (std::array<long, 3>{16777216, 1, (1L << 32) - 16777217}));
  static_assert(!std::is_convertible_v<int, sycl::float2>);
}

static_assert(is_same_v<decltype(bfloat16() + 1.0F), bfloat16>);
static_assert(is_same_v<decltype(1.0 / bfloat16()), bfloat16>);
static_assert(is_same_v<decltype(half() * bfloat16()), bfloat16>);
static_assert(is_same_v<decltype(bfloat16() * sycl::vec<float, 1>()), sycl::vec<float, 1>>);
static_assert(is_same_v<decltype(half() + 1.0F), float> && is_same_v<decltype(1 + half()), half>);
static_assert(!bfloat16(-0.0F) && bfloat16(1e-39F) && static_cast<half>(bfloat16(3)) == 3);
static_assert(std::numeric_limits<bfloat16>::epsilon() == 0x1p-7F &&
              std::numeric_limits<bfloat16>::max() == 0x1.fep127F);

TEST(bfloat16, takes_the_other_operand_as_a_float_and_rounds_the_result) {
  enum { three = 3 };
  const auto results = once_on_device(bfloat16(256), [](bfloat16 x) {
    float sum = 0.5F;
    sum += x;
    bfloat16 stepped = x / 128;
    ++stepped;
    stepped *= 3;
    return std::array<float, 7>{
        x + 0.5F, 257 - x, x * three, x == 257 ? 1.0F : 0.0F, x < 256.5F ? 1.0F : 0.0F,
        sum,      stepped};
  });
  EXPECT_EQ(results, (std::array<float, 7>{256, 1, 768, 0, 1, 256.5F, 9}));
}

TEST(bfloat16, is_hashed_written_and_read) {
  EXPECT_EQ((std::unordered_set<bfloat16>{0.0F, -0.0F, 1.0F, 1.001F}.size()), 2U);
  std::stringstream text;
  bfloat16 read = 0;
  text << bfloat16(1.5F);
  text >> read;
  EXPECT_EQ(read, 1.5F);
}

TEST(bfloat16, is_converted_in_a_vec_with_one_rounding_of_any_mode) {
  using mode = sycl::rounding_mode;
  // Just beyond the middle of two bfloat16, by less than a float can tell.
  constexpr int above = (1 << 24) + (1 << 16) + 1;
  constexpr float low = 0x1p24F, high = 0x1.02p24F;
  const auto results = once_on_device(sycl::int2(above, -above), [](sycl::int2 x) {
    const sycl::vec<bfloat16, 8> all(x.convert<bfloat16>(), x.convert<bfloat16, mode::rtz>(),
                                     x.convert<bfloat16, mode::rtp>(),
                                     x.convert<bfloat16, mode::rtn>());
    return all.convert<float>().as<std::array<float, 8>>();
  });
  EXPECT_EQ(results, (std::array{high, -high, low, -low, high, -low, low, -high}));

  const auto wide = sycl::double4(1 + 0x1p-8 + 0x1p-40, 1 + 0x1p-8, 1e300, NAN).convert<bfloat16>();
  EXPECT_EQ(wide[0], 1 + 0x1p-7F);
  EXPECT_EQ(wide[1], 1);
  EXPECT_EQ(wide[2], INFINITY);
  EXPECT_TRUE(experimental::isnan(wide[3]));
  EXPECT_EQ((sycl::vec<bfloat16, 1>(-2.5F).convert<int, mode::rtn>()[0]), -3);
}

TEST(bfloat16, has_an_fma_that_agrees_with_exact_arithmetic) {
  std::mt19937 random; // NOLINT(cert-msc32-c,cert-msc51-cpp)
  const auto any = [&](int spread) -> bfloat16 {
    const auto digits = static_cast<float>(static_cast<int>(random() % 511) - 255);
    return std::ldexp(digits, static_cast<int>(random() % spread) - spread / 2);
  };
  const auto operands = tabulate(50000, [&](int) { return std::array{any(4), any(4), any(56)}; });
  const auto results = on_device(operands, [](const std::array<bfloat16, 3> &x) {
    return experimental::fma(x[0], x[1], x[2]);
  });
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const auto [a, b, c] = operands[i];
    int exponent = 0;
    const double fraction = std::frexp(double{a} * double{b} + double{c}, &exponent);
    ASSERT_EQ(double{results[i]}, std::ldexp(std::rint(fraction * 256), exponent - 8))
        << a << " * " << b << " + " << c;
  }
}

TEST(bfloat16, has_math_functions_for_scalars_vecs_swizzles_and_marrays) {
  const auto all = [](const auto &x) {
    using namespace experimental;
    return std::array{ceil(x),  cos(x),       exp(x),      exp10(x),    exp2(x), fabs(-x),
                      floor(x), fma(x, x, x), fmax(x, -x), fmin(x, -x), log(x),  log10(x),
                      log2(x),  rint(x),      rsqrt(x),    sin(x),      sqrt(x), trunc(x)};
  };
  const std::array<float, 18> exact = {3,      -0.8011F, 12.18F,  316.2F,  5.657F,  2.5F,
                                       2,      8.75F,    2.5F,    -2.5F,   0.9163F, 0.3979F,
                                       1.322F, 2,        0.6325F, 0.5985F, 1.581F,  2};
  const sycl::vec<bfloat16, 2> pair(1, 2.5F);
  const auto scalars = once_on_device(pair[1], all);
  for (std::size_t i = 0; i < exact.size(); ++i) {
    EXPECT_NEAR(scalars[i], exact[i], std::fabs(exact[i]) / 256) << "function " << i;
    EXPECT_EQ(all(pair)[i][1], scalars[i]);
    EXPECT_EQ(all(pair.swizzle<1, 0>())[i][0], scalars[i]);
    EXPECT_EQ(all(marray<bfloat16, 3>(1, 1, 2.5F))[i][2], scalars[i]);
  }
  const marray<bool, 2> is_nan = experimental::isnan(marray<bfloat16, 2>(1, NAN));
  EXPECT_TRUE(!is_nan[0] && is_nan[1]);
  EXPECT_EQ(experimental::isnan(sycl::vec<bfloat16, 2>(1, NAN))[1], -1);
}

template <typename... Operands>
constexpr bool has_fmax = requires(Operands... x) { experimental::fmax(x...); };
template <typename... Operands>
constexpr bool has_fma = requires(Operands... x) { experimental::fma(x...); };

TEST(bfloat16, math_rounds_other_numbers_first_and_takes_rows_of_one_shape) {
  using pair = sycl::vec<bfloat16, 2>;
  static_assert(has_fmax<pair, pair> && has_fmax<pair, float> && has_fma<pair, pair, pair>);
  static_assert(!has_fmax<sycl::vec<bfloat16, 4>, pair> && !has_fmax<pair, marray<bfloat16, 2>> &&
                !has_fmax<bfloat16, pair> && !has_fmax<pair, sycl::float2> && !has_fmax<pair> &&
                !has_fma<pair, pair, bfloat16>);
  const auto results = once_on_device(1 + 0x1p-10F, [](float nearly_one) {
    using namespace experimental;
    const bfloat16 one = 1;
    return std::array{
        fma(one, nearly_one, -1),        fma(nearly_one, one, -one),     fmin(0.5F, one),
        fmax(pair(0, 3), nearly_one)[0], experimental::ceil(nearly_one), fabs<bfloat16>(-one)};
  });
  EXPECT_EQ(results, (std::array<bfloat16, 6>{0, 0, 0.5F, 1, 1, 1}));
}

using cfloat = complex<float>;
static_assert(sycl::is_device_copyable_v<cfloat> && std::is_trivially_copyable_v<complex<half>>);
static_assert(std::is_trivially_copyable_v<marray<cfloat, 2>> && sizeof(complex<half>) == 4);
static_assert(cfloat(complex<double>(1, 2)) == cfloat(std::complex<float>(1, 2)));
static_assert(std::complex<double>(cfloat(1, 2)).imag() == 2 && cfloat(1) == 1 &&
              1 != cfloat(1, 1));
static_assert(experimental::real(2) == 2 && experimental::imag(2.0F) == 0);
static_assert(is_same_v<decltype(experimental::pow(cfloat(), 2)), cfloat>);
static_assert(is_same_v<decltype(experimental::pow(cfloat(), 2.0)), complex<double>>);
static_assert(is_same_v<decltype(experimental::pow(half(), complex<half>())), complex<half>>);
static_assert(is_same_v<decltype(experimental::pow(complex<half>(), cfloat())), cfloat>);
template <typename T>
constexpr bool has_an_operator_of_reals =
    requires(T x) { x % x; } || requires(T x) { x < x; } || requires(T x) { x << x; } ||
    requires(T x) { x && x; } || requires(T x) { !x; } || requires(T x) { ++x; };
static_assert(!has_an_operator_of_reals<marray<cfloat, 2>>);

/// The whole interface, of std::complex or of ours, as argument-dependent lookup finds it.
template <typename Z> auto results_of(Z z, Z w, decltype(real(z)) x) {
  Z chain = z;
  (((chain += w) *= w) -= z) /= w;
  (((chain += x) *= x) -= x) /= x;
  return std::array{z + w,    z - w,     z * w,     z / w,    z + x,    x + z,   z - x,   x - z,
                    z * x,    x * z,     z / x,     x / z,    +z,       -z,      chain,   acos(z),
                    acosh(z), asin(z),   asinh(z),  atan(z),  atanh(z), conj(z), cos(z),  cosh(z),
                    exp(z),   log(z),    log10(z),  proj(z),  sin(z),   sinh(z), sqrt(z), tan(z),
                    tanh(z),  pow(z, w), pow(z, x), pow(x, w)};
}

void expect_near(std::complex<double> got, std::complex<double> exact, double epsilon) {
  EXPECT_LE(std::abs(got - exact), 16 * epsilon * std::abs(exact)) << got << " for " << exact;
}

template <typename T> void expect_as_the_standards() {
  const auto exact = results_of<std::complex<double>>({0.5, -1.25}, {1.5, 0.75}, 2);
  const complex<T> z(0.5F, -1.25F), w(1.5F, 0.75F);
  const auto scalars = results_of(z, w, 2);
  using row = marray<complex<T>, 2>;
  const row zs(w, z), ws(z, w);
  const marray<T, 2> xs(1, 2);
  const double epsilon = std::numeric_limits<T>::epsilon();
  for (std::size_t i = 0; i < exact.size(); ++i) expect_near(scalars[i], exact[i], epsilon);

  const auto same = [](const auto &of_row, auto of_scalar) { EXPECT_EQ(of_row[1], of_scalar); };
#define SAME(name) same(name(zs), name(z))
  SAME(abs), SAME(acos), SAME(acosh), SAME(arg), SAME(asin), SAME(asinh), SAME(atan), SAME(atanh);
  SAME(conj), SAME(cos), SAME(cosh), SAME(exp), SAME(imag), SAME(log), SAME(log10), SAME(norm);
  SAME(proj), SAME(real), SAME(sin), SAME(sinh), SAME(sqrt), SAME(tan), SAME(tanh), SAME(-);
  using experimental::polar, experimental::pow;
  const T x = 2;
  for (const row &each : {pow(zs, ws), pow(zs, w), pow(z, ws)}) same(each, pow(z, w));
  for (const row &each : {pow(zs, xs), pow(zs, x), pow(z, xs)}) same(each, pow(z, x));
  for (const row &each : {pow(xs, ws), pow(xs, w), pow(x, ws)}) same(each, pow(x, w));
  for (const row &each : {polar(xs, xs), polar(xs, x), polar(x, xs)}) same(each, polar(x, x));
  same(polar(xs), complex<T>(x)), same(experimental::proj(xs), complex<T>(x));
  same(w * zs / ws + zs - w, w * z / w + z - w), same(zs == z, true), same(ws != zs, true);

  expect_near(polar(abs(z), arg(z)), z, epsilon);
  EXPECT_EQ(norm(z), 1.8125F);
  EXPECT_EQ(experimental::norm(x), 4);
  EXPECT_NEAR(experimental::arg(-x), M_PI, 4 * epsilon);
  EXPECT_TRUE(std::signbit(static_cast<float>(experimental::conj(x).imag())));
  EXPECT_EQ(experimental::sqrt<T>(complex<T>(-4)), complex<T>(0, 2));
}

TEST(a_complex, of_any_type_computes_as_the_standards_alone_and_in_an_marray) {
  expect_as_the_standards<half>();
  expect_as_the_standards<float>();
  expect_as_the_standards<double>();
}

TEST(a_complex, of_floats_has_every_function_in_a_kernel) {
  const auto exact = results_of<std::complex<double>>({0.5, -1.25}, {1.5, 0.75}, 2);
  const auto results = once_on_device(std::array<cfloat, 2>{{{0.5, -1.25}, {1.5, 0.75}}},
                                      [](auto each) { return results_of(each[0], each[1], 2); });
  for (std::size_t i = 0; i < exact.size(); ++i) expect_near(results[i], exact[i], FLT_EPSILON);
}

/// The squares of `size` are beyond T.
template <typename T> void expect_no_overflow_in_a_kernel(T size) {
  using row = marray<complex<T>, 2>;
  const row results = once_on_device(row(complex<T>(3 * size, 4 * size), complex<T>(0, size)),
                                     [](const row &z) { return z / abs(z)[0]; });
  expect_near(results[0], {0.6, 0.8}, std::numeric_limits<T>::epsilon());
  expect_near(results[1], {0, 0.2}, std::numeric_limits<T>::epsilon());
}

TEST(a_complex, of_halves_does_not_overflow_in_between) {
  SKIP_WITHOUT(sycl::queue(), fp16);
  expect_no_overflow_in_a_kernel<half>(1024);
}

TEST(a_complex, of_doubles_does_not_overflow_in_between) {
  SKIP_WITHOUT(sycl::queue(), fp64);
  expect_no_overflow_in_a_kernel(0x1p600);
}

TEST(a_complex, is_assigned_written_and_read) {
  cfloat z(1, 2);
  z = 3;
  EXPECT_EQ(z, cfloat(3, 0));
  z.real(1), z.imag(-2);
  z *= complex<double>(0, 1);
  std::stringstream text;
  text << z;
  EXPECT_EQ(text.str(), "(2,1)");
  complex<half> read;
  text >> read;
  EXPECT_EQ(cfloat(read), z);

  testing::internal::CaptureStdout();
  sycl::queue()
      .submit([&](sycl::handler &h) {
        const sycl::stream out(256, 256, h);
        h.single_task([=] { out << z << ' ' << bfloat16(z.real()) << sycl::endl; });
      })
      .wait();
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "(2,1) 2\n");
}

TEST(native_math, has_tanh_of_floats_and_halves_and_exp2_of_halves) {
  const sycl::float2 floats = once_on_device(sycl::float2(0.5F, -100),
                                             [](auto x) { return experimental::native::tanh(x); });
  EXPECT_NEAR(floats[0], 0.4621F, 1e-3F);
  EXPECT_NEAR(floats[1], -1, 1e-3F);
  SKIP_WITHOUT(sycl::queue(), fp16);
  const sycl::mhalf2 halves = once_on_device(sycl::mhalf2(1, 3), [](auto x) {
    return experimental::native::exp2(x) + experimental::native::tanh(x[0]);
  });
  EXPECT_NEAR(halves[0], 2.7616F, 1e-2F);
  EXPECT_NEAR(halves[1], 8.7616F, 2e-2F);
}

static_assert(is_same_v<sycl::device_ptr<int>, intel::device_ptr<int>> &&
              is_same_v<sycl::host_ptr<int>, intel::host_ptr<int>>);
static_assert(intel::decorated_host_ptr<int>::is_decorated &&
              !intel::raw_host_ptr<int>::is_decorated);
static_assert(std::is_constructible_v<sycl::raw_global_ptr<int>, intel::raw_host_ptr<int>> &&
              !std::is_convertible_v<intel::raw_host_ptr<int>, sycl::raw_global_ptr<int>>);
static_assert(!std::is_convertible_v<sycl::accessor<int>, intel::raw_host_ptr<int>>);

TEST(a_device_ptr, comes_from_usm_an_accessor_or_a_cast_and_becomes_a_global_ptr) {
  constexpr auto device_space = sycl::access::address_space::ext_intel_global_device_space;
  sycl::queue queue;
  device_array<int> values(queue, {1, 2, 3, 4, 5});
  const intel::device_ptr<void> untyped = values.data;
  const auto usm = static_cast<intel::device_ptr<int>>(untyped);
  sycl::buffer<int> buffer(1);
  queue.submit([&](sycl::handler &h) {
    const sycl::accessor whole(buffer, h);
    const sycl::local_accessor<int> local(1, h);
    h.parallel_for(sycl::nd_range<1>(1, 1), [=](sycl::nd_item<1>) {
      const intel::decorated_device_ptr<int> accessed = whole;
      *accessed = experimental::cuda::ldg(usm.get() + 4);
      *static_cast<sycl::global_ptr<int>>(usm) = 10;
      sycl::global_ptr<int> assigned;
      assigned = usm + 1;
      *assigned = 20;
      sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device, device_space>(
          usm[2]) += 27;
      const auto is_device = [](int *address) {
        return sycl::address_space_cast<device_space, sycl::access::decorated::no>(address) !=
               nullptr;
      };
      usm[3] = 40 * is_device(usm) + is_device(&local[0]);
    });
  });
  EXPECT_EQ(values.read(), (std::vector{10, 20, 30, 40, 5}));
  EXPECT_EQ(sycl::host_accessor(buffer)[0], 5);
}

TEST(a_host_ptr, reaches_host_memory_from_a_kernel) {
  sycl::queue queue;
  SKIP_WITHOUT(queue, usm_host_allocations);
  const intel::host_ptr<int> result = sycl::malloc_host<int>(1, queue);
  queue.single_task([=] { *static_cast<sycl::global_ptr<int>>(result) = 7; }).wait();
  EXPECT_EQ(*result, 7);
  sycl::free(result, queue);
}

} // namespace
