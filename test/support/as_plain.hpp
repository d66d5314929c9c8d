// Compares what a function gives in a kernel with what it gives as plain C++.
#pragma once

#include "support/checks.hpp"

namespace test {

/// Names the first element that differs, where GoogleTest would print only the start of each.
template <typename T> void expect_same(const std::vector<T> &got, const std::vector<T> &expected) {
  ASSERT_EQ(got.size(), expected.size());
  for (std::size_t i = 0; i < got.size(); ++i) ASSERT_EQ(got[i], expected[i]) << "element " << i;
}

/// Runs `compute(inputs, i)` for each `i`, on the device and here.
template <typename T, typename Compute>
void expect_as_plain(const std::vector<T> &inputs, std::size_t count, Compute compute) {
  sycl::queue queue;
  device_array<T> in(queue, inputs);
  device_array<decltype(compute(in.data, 0))> out(queue, count);
  queue.parallel_for(
      count, [=, from = in.data, to = out.data](std::size_t i) { to[i] = compute(from, i); });
  expect_same(out.read(),
              tabulate(count, [&](std::size_t i) { return compute(inputs.data(), i); }));
}

} // namespace test
