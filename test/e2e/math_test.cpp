// Each target's math library is within the error that SYCL allows.
#include "support/checks.hpp"

#include <cmath>
#include <numbers>

namespace {

using namespace test;

long double sinpi(long double x) { return std::sin(x * std::numbers::pi_v<long double>); }
long double cospi(long double x) { return std::cos(x * std::numbers::pi_v<long double>); }

// X(name, reference, lowest, highest, ulps)
// clang-format off
#define FUNCTIONS(X)                                                                               \
  X(acos, std::acos, -1, 1, 4)    X(asinh, std::asinh, -50, 50, 4)  X(atan, std::atan, -9, 9, 5)   \
  X(cbrt, std::cbrt, -99, 99, 2)  X(cos, std::cos, -99, 99, 4)      X(cospi, cospi, -3, 3, 4)      \
  X(erf, std::erf, -3, 3, 16)     X(erfc, std::erfc, -3, 6, 16)     X(exp, std::exp, -80, 80, 3)   \
  X(exp2, std::exp2, -99, 99, 3)  X(expm1, std::expm1, -2, 2, 3)    X(log, std::log, 0, 4, 3)      \
  X(log2, std::log2, 0, 1e6, 3)   X(log1p, std::log1p, -1, 3, 2)    X(sin, std::sin, -99, 99, 4)   \
  X(sinpi, sinpi, -3, 3, 4)       X(rsqrt, 1 / std::sqrt, 0, 99, 2) X(sqrt, std::sqrt, 0, 99, 3)   \
  X(tan, std::tan, -9, 9, 5)      X(tanh, std::tanh, -9, 9, 5)
// clang-format on

constexpr int samples = 997;

template <typename T> T sample(int index, T lowest, T highest) {
  return lowest + (highest - lowest) * (index + T(0.37)) / samples;
}

template <typename T> void expect_precise(sycl::queue &queue) {
  std::vector<T> inputs;
#define ADD_INPUTS(name, reference, lowest, highest, ulps)                                         \
  for (const T x : tabulate(samples, [](int i) { return sample<T>(i, lowest, highest); }))         \
    inputs.insert(inputs.end(), x);
  FUNCTIONS(ADD_INPUTS)
  device_array<T> values(queue, inputs);
  queue.parallel_for(samples, [data = values.data](sycl::id<1> i) {
    T *at = data + i[0];
#define APPLY(name, ...) *at = sycl::name(*at), at += samples;
    FUNCTIONS(APPLY)
  });
  const std::vector<T> results = values.read();
  std::size_t at = 0;
#define CHECK(name, reference, lowest, highest, ulps)                                              \
  for (int i = 0; i < samples; ++i, ++at) {                                                        \
    const long double exact = reference(static_cast<long double>(inputs[at]));                     \
    const T size = std::abs(exact), ulp = std::nextafter(size, T(INFINITY)) - size;                \
    ASSERT_LE(std::abs(results[at] - exact) / ulp, ulps) << #name << " of " << inputs[at];         \
  }
  FUNCTIONS(CHECK)
}

TEST(math, is_precise_for_float) {
  sycl::queue queue;
  expect_precise<float>(queue);
}

TEST(math, is_precise_for_double) {
  sycl::queue queue;
  SKIP_WITHOUT(queue, fp64);
  expect_precise<double>(queue);
}

TEST(math, keeps_the_special_values) {
  sycl::queue queue;
  device_array<float> values(queue, std::vector{0.0F, -1.0F, INFINITY, -INFINITY, 200.0F, NAN});
  queue.single_task([v = values.data] {
    v[0] = sycl::log(v[0]), v[1] = sycl::log(v[1]), v[2] = sycl::log(v[2]);
    v[3] = sycl::exp(v[3]), v[4] = sycl::exp(v[4]), v[5] = sycl::fmax(v[5], 2.0F);
  });
  const std::vector<float> v = values.read();
  EXPECT_TRUE(std::isnan(v[1]));
  EXPECT_EQ((std::vector{v[0], v[2], v[3], v[4], v[5]}),
            (std::vector{-INFINITY, INFINITY, 0.0F, INFINITY, 2.0F}));
}

TEST(vectors, compute_by_element) {
  sycl::queue queue;
  device_array<sycl::float4> values(queue,
                                    tabulate(33, [](float i) { return sycl::float4(i, 1, 2, 3); }));
  queue.parallel_for(values.size, [v = values.data](sycl::id<1> i) {
    const sycl::float4 turned = v[i].swizzle<3, 2, 1, 0>();
    v[i] = sycl::fma(turned, sycl::float4(2), sycl::float4(sycl::dot(v[i], turned)));
  });
  const std::vector<sycl::float4> results = values.read();
  for (int i = 0; i < 33; ++i)
    EXPECT_EQ(std::pair(results[i].x(), results[i].w()), std::pair(6.0F * i + 10, 8.0F * i + 4));
}

TEST(half, computes_where_the_device_has_it_and_is_refused_where_not) {
  sycl::queue queue;
  device_array<sycl::half> values(queue, std::vector<sycl::half>(20, 1.5F));
  const sycl::errc outcome = error_of([&] {
    queue.parallel_for(values.size, [v = values.data](sycl::id<1> i) {
      v[i] = v[i] * v[i] + sycl::half(int(i[0]));
    });
  });
  const bool has_half = queue.get_device().has(sycl::aspect::fp16);
  EXPECT_EQ(outcome, has_half ? sycl::errc::success : sycl::errc::kernel_not_supported);
  EXPECT_EQ(float(values.read()[19]), has_half ? 21.25F : 1.5F);
}

} // namespace
