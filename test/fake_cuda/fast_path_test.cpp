// Guards the cost of a launch by counting what it does, which no noise can upset.
#include "state.hpp"
#include "support/checks.hpp"

namespace {

thread_local std::size_t heap_allocations = 0;

/// The calls of the driver, and of operator new, for each `step` once that has settled.
template <typename Step> std::pair<double, double> cost_of(Step step) {
  constexpr int steps = 1000;
  fake_cuda::seen().keeps_launches = false;
  for (int i = 0; i < 10; ++i) step();
  const std::size_t calls = fake_cuda::seen().calls, allocations = heap_allocations;
  for (int i = 0; i < steps; ++i) step();
  return {double(fake_cuda::seen().calls - calls) / steps,
          double(heap_allocations - allocations) / steps};
}

TEST(a_launch, in_order_is_one_call_and_no_allocation) {
  sycl::queue queue{sycl::property::queue::in_order()};
  EXPECT_EQ(cost_of([&] { queue.single_task([] {}); }), std::pair(1.0, 0.0));
}

TEST(a_wait_for_it, is_one_more_call) {
  sycl::queue queue{sycl::property::queue::in_order()};
  EXPECT_EQ(cost_of([&] { queue.single_task([] {}).wait(); }), std::pair(2.0, 0.0));
}

TEST(a_chain_through_a_buffer, needs_no_event) {
  sycl::queue queue;
  sycl::buffer<int> buffer(1);
  const auto step = [&] {
    queue.submit([&](sycl::handler &h) {
      h.single_task([value = sycl::accessor(buffer, h)] { ++value[0]; });
    });
  };
  EXPECT_EQ(cost_of(step), std::pair(1.0, 0.0));
}

} // namespace

void *operator new(std::size_t bytes) {
  ++heap_allocations;
  return std::malloc(bytes);
}
void operator delete(void *block) noexcept { std::free(block); }
void operator delete(void *block, std::size_t) noexcept { std::free(block); }
