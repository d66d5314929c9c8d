// Device memory for the SYCL workloads.
#pragma once

#include <sycl/sycl.hpp>

#include <vector>

namespace bench {

template <typename T> struct array {
  array(sycl::queue &owner, const std::vector<T> &values)
      : queue(owner), size(values.size()), data(sycl::malloc_device<T>(size, queue)) {
    queue.copy(values.data(), data, size).wait();
  }
  array(sycl::queue &owner, std::size_t count) : array(owner, std::vector<T>(count)) {}
  array(const array &) = delete;
  ~array() { sycl::free(data, queue); }

  std::vector<T> read() const {
    std::vector<T> values(size);
    queue.copy(data, values.data(), size).wait();
    return values;
  }

  sycl::queue &queue;
  std::size_t size;
  T *data;
};

} // namespace bench
