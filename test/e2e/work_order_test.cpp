// However a target orders, gathers or streams the work, each work-item's part is done once.
#include "support/as_plain.hpp"

#include <utility>

namespace {

using namespace test;

TEST(a_stencil, reaches_each_cell_of_a_tall_and_deep_range) {
  sycl::queue queue;
  // On the host these end in a short brick on both axes, or have less than one.
  for (const sycl::range<3> size : {sycl::range<3>(35, 19, 2100), {17, 70, 500}, {3, 2, 5}}) {
    const std::size_t plane = size[1] * size[2];
    const auto inputs = tabulate(size.size() + 2 * plane, [](unsigned i) { return i * i; });
    const auto sum = [=](const unsigned *in, std::size_t i) {
      return in[i] + 2 * in[i + plane] + 3 * in[i + 2 * plane];
    };
    device_array<unsigned> in(queue, inputs), out(queue, size.size());
    queue.parallel_for(size, [=, from = in.data, to = out.data](sycl::item<3> item) {
      to[item.get_linear_id()] += sum(from, item.get_linear_id());
    });
    expect_same(out.read(),
                tabulate(out.size, [&](std::size_t i) { return sum(inputs.data(), i); }));
  }
}

TEST(a_transposition, reaches_each_cell_of_ragged_bands) {
  sycl::queue queue;
  constexpr std::size_t rows = 131, columns = 77;
  device_array<std::size_t> out(queue, rows * columns);
  queue.parallel_for(sycl::range(rows, columns), [=, to = out.data](sycl::id<2> at) {
    to[at[1] * rows + at[0]] += at[0] * columns + at[1];
  });
  expect_same(out.read(),
              tabulate(out.size, [&](std::size_t i) { return i % rows * columns + i / rows; }));
}

TEST(edges, may_lie_anywhere_in_a_long_row) {
  for (const int low : {-5, 0, 16, 333})
    for (const int high : {17, 640, 5000})
      expect_as_plain(std::vector{1, 2, 3}, 1000, [=](const int *in, std::size_t i) {
        const int x = static_cast<int>(i);
        return x == 500 ? in[0] : x >= low && high - 2 * x > 0 ? in[1] : in[2];
      });
}

TEST(atomic_sums, all_arrive_when_there_are_more_places_than_a_thread_gathers) {
  sycl::queue queue;
  constexpr std::size_t places = 10007, count = 20 * places;
  device_array<unsigned> bins(queue, places);
  for (int launch = 0; launch < 3; ++launch)
    queue
        .parallel_for(count,
                      [to = bins.data](std::size_t i) {
                        using counter = sycl::atomic_ref<unsigned, sycl::memory_order::relaxed,
                                                         sycl::memory_scope::device>;
                        counter(to[i * 4099 % places]) += 2;
                      })
        .wait();
  expect_same(bins.read(), std::vector<unsigned>(places, 3 * 20 * 2));
}

TEST(brief_kernels, in_a_long_run_each_see_the_whole_of_the_last) {
  sycl::queue queue{sycl::property::queue::in_order()};
  constexpr std::size_t count = 512, steps = 2001;
  const auto start = tabulate(count, [](std::size_t i) { return i; });
  device_array<std::size_t> even(queue, start), odd(queue, count);
  for (std::size_t step = 0; step < steps; ++step) {
    const std::size_t *from = (step % 2 ? odd : even).data;
    std::size_t *to = (step % 2 ? even : odd).data;
    queue.parallel_for(count, [=](std::size_t i) { to[i] = from[count - 1 - i] + 1; });
    if (step % 97 == 0) queue.wait();
  }
  expect_same(odd.read(), tabulate(count, [](std::size_t i) { return count - 1 - i + steps; }));
}

TEST(a_shared_variable, serves_reductions_the_host_and_atomics_in_turn) {
  sycl::queue queue;
  SKIP_WITHOUT(queue, usm_shared_allocations);
  int *sum = sycl::malloc_shared<int>(1, queue);
  *sum = 0;
  for (int round = 1; round <= 4; ++round) {
    queue
        .parallel_for(sycl::range(1000), sycl::reduction(sum, sycl::plus<>()),
                      [](sycl::id<1>, auto &partial) { partial += 1; })
        .wait();
    EXPECT_EQ(std::exchange(*sum, 5), round == 1 ? 1000 : 1005);
    if (round != 2) continue;
    queue
        .parallel_for(
            1000,
            [=](std::size_t) {
              ++sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(
                  *sum);
            })
        .wait();
    EXPECT_EQ(std::exchange(*sum, 5), 1005);
  }
  sycl::free(sum, queue);
}

TEST(a_switch, on_an_argument_takes_its_default_for_any_other_value) {
  for (const unsigned choice : {0U, 3U, 5U, 0x7fffffffU, ~0U})
    expect_as_plain(std::vector{1U, 2U, 3U}, 99, [=](const unsigned *in, std::size_t i) {
      const unsigned x = in[i % 3];
      switch (choice) {
      case 0: return x * x;
      case 1: return x / 3;
      case 2: return x << 4;
      case 3: return in[x % 3];
      case 4: return 7 / x;
      default: return ~x;
      }
    });
}

} // namespace
