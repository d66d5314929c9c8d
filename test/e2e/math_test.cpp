// Arithmetic, and the device library beyond what math_accuracy_test.cpp sweeps.
#include "support/checks.hpp"
#include "support/on_device.hpp"

#include <cctype>
#include <cinttypes>
#include <cmath>
#include <cstring>
#include <random>
#include <string_view>

namespace {

using namespace test;

template <typename T, typename Function>
void expect_as_on_host(const std::vector<T> &values, Function function) {
  const auto results = on_device(values, function);
  for (std::size_t i = 0; i < values.size(); ++i)
    ASSERT_EQ(results[i], function(values[i])) << "for input " << i;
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

template <typename T> void expect_sines_with_cosines() {
  const auto angles =
      tabulate(120, [](int i) { return T(std::ldexp(i % 2 ? 1.1 : -1.7, i - 40)); });
  const auto results =
      on_device(angles, [](T angle) { return std::array{sycl::sin(angle), sycl::cos(angle)}; });
  for (std::size_t i = 0; i < angles.size(); ++i) {
    const long double angle = angles[i], exact[] = {std::sin(angle), std::cos(angle)};
    for (const int which : {0, 1})
      EXPECT_LE(std::abs(results[i][which] / exact[which] - 1),
                4 * std::numeric_limits<T>::epsilon())
          << "for " << angle;
  }
}

TEST(a_sine, is_accurate_beside_the_cosine_of_its_angle) {
  expect_sines_with_cosines<float>();
  if (sycl::device().has(sycl::aspect::fp64)) expect_sines_with_cosines<double>();
}

template <typename T> T square(T x) { return x * x; }

/// T is a number, or a row of `Element`.
template <typename T, typename Element> void expect_products_to_cancel() {
  const auto pairs = tabulate(200, [](float i) {
    const Element value = 1 + i / 197;
    return std::array{T(value), T(value)};
  });
  const auto results = on_device(pairs, [](const std::array<T, 2> &pair) {
    const auto [x, y] = pair;
    const T a = x * x, b = y * y;
    T rest = x;
    rest *= x;
    rest -= b;
    const std::array differences{a - b, square(x) - square(y), rest, [x, y] {
#pragma clang fp contract(off)
                                   return x * x - y * y;
                                 }()};
    return sycl::bit_cast<std::array<Element, sizeof differences / sizeof(Element)>>(differences);
  });
  for (const auto &differences : results)
    for (const float each : differences) ASSERT_EQ(each, 0);
}

TEST(equal_products, cancel_unless_one_expression_may_fuse_them) {
  expect_products_to_cancel<float, float>();
  expect_products_to_cancel<sycl::float4, float>();
  expect_products_to_cancel<sycl::marray<float, 2>, float>();
}

TEST(equal_products, of_halves_cancel_too) {
  SKIP_WITHOUT(sycl::queue(), fp16);
  expect_products_to_cancel<sycl::half, sycl::half>();
  expect_products_to_cancel<sycl::half2, sycl::half>();
}

TEST(bfloat16, has_an_fma_that_rounds_once) {
  using sycl::ext::oneapi::bfloat16;
  // 1.0625^2 and 1.0625 * 1.1875 lie midway between two bfloat16, the even one below and above.
  const std::vector<std::array<bfloat16, 3>> operands{{1.0625F, 1.0625F, 1e-20F},
                                                      {1.0625F, 1.0625F, 0},
                                                      {-1.0625F, 1.0625F, -1e-20F},
                                                      {1.0625F, 1.1875F, -1e-20F}};
  const auto results = on_device(operands, [](const std::array<bfloat16, 3> &x) -> float {
    return sycl::ext::oneapi::experimental::fma(x[0], x[1], x[2]);
  });
  EXPECT_EQ(results, (std::vector{1.1328125F, 1.125F, -1.1328125F, 1.2578125F}));
}

template <typename T> void expect_exact_integers() {
  using limits = std::numeric_limits<T>;
  using wide = std::conditional_t<limits::is_signed, __int128, unsigned __int128>;
  std::mt19937_64 random(sizeof(T)); // NOLINT(cert-msc32-c,cert-msc51-cpp)
  const auto any = [&] {
    const std::uint64_t end = random() % 2 ? 0 : limits::max(), offset = random() >> random() % 64;
    return static_cast<T>(random() % 2 ? end + offset : end - offset);
  };
  const auto operands = tabulate(2000, [&](int) { return std::array{any(), any(), any()}; });
  const auto results = on_device(operands, [](const std::array<T, 3> &each) {
    const auto [x, y, z] = each;
    return std::array<T, 6>{sycl::add_sat(x, y), sycl::sub_sat(x, y), sycl::hadd(x, y),
                            sycl::rhadd(x, y),   sycl::mul_hi(x, y),  sycl::mad_sat(x, y, z)};
  });
  const auto saturate = [](auto exact) {
    return static_cast<T>(std::clamp<decltype(exact)>(exact, limits::min(), limits::max()));
  };
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const auto [x, y, z] = operands[i];
    const __int128 first = +x, sum = first + y;
    const wide product = wide{x} * y;
    ASSERT_EQ(results[i],
              (std::array{saturate(sum), saturate(first - y), T(sum >> 1), T((sum + 1) >> 1),
                          T(product >> 8 * sizeof(T)), saturate(product + z)}))
        << testing::PrintToString(operands[i]);
  }
}

TEST(integer_functions, are_exact_up_to_the_ends_of_the_range) {
  expect_exact_integers<std::int8_t>();
  expect_exact_integers<std::uint16_t>();
  expect_exact_integers<std::int64_t>();
  expect_exact_integers<std::uint64_t>();
}

TEST(the_c_library, classifies_characters_as_on_the_host) {
  expect_as_on_host(tabulate(257, [](int i) { return i - 1; }), [](int c) {
    int classes = 0;
    for (const bool is_in :
         {!std::isalnum(c), !std::isalpha(c), !std::isblank(c), !std::iscntrl(c), !std::isdigit(c),
          !std::isgraph(c), !std::islower(c), !std::isprint(c), !std::ispunct(c), !std::isspace(c),
          !std::isupper(c), !std::isxdigit(c)})
      classes = 2 * classes + is_in;
    return std::array<long, 5>{classes, std::tolower(c), std::toupper(c), ffs(c), std::imaxabs(c)};
  });
}

TEST(the_c_library, searches_joins_and_hashes_strings_as_on_the_host) {
  using text = std::array<char, 24>;
  const std::vector<text> texts{
      {""}, {"a"}, {"abcabd"}, {"bbaa, 8!"}, {"more than two words \xe9"}};
  expect_as_on_host(texts, [](const text &each) {
    const char *start = each.data();
    const auto place = [=](const char *found) -> std::size_t { return found ? found - start : 99; };
    std::array<char, 64> joined{'>'};
    std::strncat(std::strcat(joined.data(), start), start, 3);
    return std::array{
        place(std::strrchr(start, 'a')),  place(std::strstr(start, "abd")),
        place(std::strpbrk(start, "d,")), std::strspn(start, "ab"),
        std::strcspn(start, " c"),        std::hash<std::string_view>()(joined.data()),
        std::hash<float>()(each[0])};
  });
}

TEST(the_c_library, gives_the_sign_of_gamma_as_on_the_host) {
  expect_as_on_host(std::vector{0.0F, -0.0F, -1.0F, -0.5F, -1.5F, 3.0F}, [](float x) {
    int sign = 0;
    lgammaf_r(x, &sign);
    return sign;
  });
}

} // namespace
