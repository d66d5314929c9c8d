#include "probe.hpp"

#include <sycl/accessor.hpp>
#include <sycl/buffer.hpp>
#include <sycl/host_accessor.hpp>
#include <sycl/queue.hpp>

#include <stdexcept>

void spoke::info::probe(const sycl::device &device) {
  constexpr std::size_t count = 1000;
  sycl::queue queue(
      device, [](const sycl::exception_list &errors) { std::rethrow_exception(*errors.begin()); });
  sycl::buffer<std::size_t> squares(count);
  queue.submit([&](sycl::handler &group) {
    const sycl::accessor to(squares, group, sycl::write_only);
    group.parallel_for(count, [=](std::size_t i) { to[i] = i * i; });
  });
  queue.wait_and_throw();
  const sycl::host_accessor results(squares);
  for (std::size_t i = 0; i < count; ++i)
    if (results[i] != i * i) throw std::runtime_error("the kernel ran, and gave wrong results");
}
