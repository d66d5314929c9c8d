// C++ that was not written with kernels in mind gives in one what it gives on the host.
#include "support/checks.hpp"

#include <random>
#include <variant>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace {

using namespace test;

template <typename Function> void expect_as_on_host(Function function) {
  constexpr int count = 50;
  sycl::queue queue;
  device_array<decltype(function(0))> out(queue, count);
  queue.parallel_for(count, [=, to = out.data](int id) { to[id] = function(id); });
  EXPECT_EQ(out.read(), tabulate(count, [&](int id) { return function(id); }));
}

TEST(a_distribution, of_integers_may_be_wider_than_its_engine) {
  expect_as_on_host([](int id) {
    std::minstd_rand engine(id + 1);
    return std::uniform_int_distribution<long>(-3, (1L << 62) >> id)(engine);
  });
}

TEST(a_distribution, of_reals_takes_several_numbers_of_its_engine) {
  expect_as_on_host([](int id) {
    std::ranlux24_base engine(id + 1);
    return int(std::uniform_real_distribution<double>(0, 1024)(engine)) +
           std::bernoulli_distribution(0.5)(engine);
  });
}

TEST(a_visit, may_be_of_several_variants) {
  expect_as_on_host([](int id) {
    using first = std::variant<char, short, long>;
    using second = std::variant<int, float>;
    const first a = id % 3 == 0 ? first('a') : id % 3 == 1 ? first(short(id)) : first(7L);
    const second b = id % 2 ? second(id) : second(2.0F);
    return std::visit([](auto x, auto y) { return int(sizeof x * 1000 + x * y); }, a, b);
  });
}

int twice(int x) { return 2 * x; }
int squared(int x) { return x * x; }
int negated(int x) { return -x; }

TEST(a_table_of_functions, may_have_gaps_and_other_columns) {
  expect_as_on_host([](int id) {
    struct row {
      int added;
      int (*function)(int);
    };
    static constexpr row rows[] = {{1, twice}, {2, nullptr}, {3, squared}, {4, negated}};
    int value = id;
    for (int step = 0; step < id % 4; ++step) {
      const row &own = rows[(id + step) % 4];
      value = (own.function ? own.function(value % 100) : value) + own.added;
    }
    return value;
  });
}

TEST(a_function_pointer, may_be_chosen_and_passed_on) {
  expect_as_on_host([](int id) {
    using taker = int (*)(int (*)(int), int);
    const taker takers[] = {[](int (*function)(int), int x) { return function(x); },
                            [](int (*function)(int), int x) { return function(function(x)); }};
    int (*chosen)(int) = id < 20 ? twice : squared;
    for (int step = 0; step < id % 5; ++step) chosen = chosen == twice ? negated : twice;
    return takers[id % 2](chosen, id);
  });
}

#ifdef __SSE2__
TEST(the_hosts_vector_instructions, work_as_libraries_use_them) {
  expect_as_on_host([](int id) {
    __m128 values = _mm_set_ps(float(id) - 20.5F, 3e9F, -1.5F, float(id) / 4);
    asm("" : "+x"(values));
    asm("" : "=g"(id) : "0"(id + 1));
    asm("# a comment");
    asm("maxps %1, %0" : "+x"(values) : "x"(_mm_set1_ps(-15)));
    const __m128 limited = _mm_max_ps(_mm_min_ps(values, _mm_set1_ps(9)), _mm_set1_ps(-9));
    const __m128i whole = _mm_add_epi32(_mm_slli_epi32(_mm_cvtps_epi32(limited), id % 40),
                                        _mm_srai_epi32(_mm_cvttps_epi32(values), id));
    auto result = sycl::bit_cast<std::array<int, 4>>(whole);
    result[0] ^= _mm_movemask_ps(values);
    return result;
  });
}
#endif

} // namespace
