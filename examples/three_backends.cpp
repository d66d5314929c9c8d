// One buffer passes through a queue of every backend that has a device: CUDA, OpenCL and the host.
#include <sycl/sycl.hpp>

#include <iostream>
#include <numeric>
#include <vector>

int main() {
  std::vector<sycl::queue> queues;
  for (const sycl::platform &platform : sycl::platform::get_platforms())
    queues.emplace_back(platform.get_devices().front());

  std::vector<unsigned> values(1 << 20);
  std::iota(values.begin(), values.end(), 0);
  std::vector<unsigned> expected = values;
  {
    sycl::buffer buffer(values);
    for (unsigned step = 0; step < 2 * queues.size(); ++step) {
      sycl::queue &queue = queues[step % queues.size()];
      std::cout << queue.get_backend() << ": "
                << queue.get_device().get_info<sycl::info::device::name>() << '\n';
      queue.submit([&](sycl::handler &handler) {
        const sycl::accessor data(buffer, handler);
        handler.parallel_for(buffer.get_range(),
                             [=](sycl::id<1> i) { data[i] = data[i] * 3 + step; });
      });
      for (unsigned &value : expected) value = value * 3 + step;
    }
  }
  std::cout << (values == expected ? "right" : "WRONG") << '\n';
  return values != expected;
}
