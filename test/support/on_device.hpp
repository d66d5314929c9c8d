// Maps a function over values, on the default device.
#pragma once

#include "support/checks.hpp"

namespace test {

/// `function` of each input, in a kernel.
template <typename T, typename Function>
auto on_device(const std::vector<T> &values, Function function) {
  sycl::queue queue;
  const device_array<T> inputs(queue, values);
  device_array<decltype(function(values[0]))> outputs(queue, values.size());
  queue.parallel_for(values.size(), [=, in = inputs.data, out = outputs.data](std::size_t i) {
    out[i] = function(in[i]);
  });
  return outputs.read();
}

} // namespace test
