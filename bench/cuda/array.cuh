// Device memory and timing for the CUDA twins.
#pragma once

#include "../harness.hpp"

namespace bench {

constexpr unsigned block = 256;

inline void check(int result) {
  if (result == 0) return;
  std::fprintf(stderr, "CUDA error %d\n", result);
  std::exit(1);
}

inline unsigned blocks_for(std::size_t items, std::size_t each = block) {
  return (items + each - 1) / each;
}

__device__ inline std::size_t global_id() {
  return std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

template <typename T> struct array {
  explicit array(const std::vector<T> &values, bool is_managed = false) : size(values.size()) {
    check(is_managed ? cudaMallocManaged(&data, size * sizeof(T))
                     : cudaMalloc(&data, size * sizeof(T)));
    if (is_managed)
      std::copy(values.begin(), values.end(), data);
    else
      write(values);
  }
  explicit array(std::size_t count) : array(std::vector<T>(count)) {}
  array(const array &) = delete;
  ~array() { cudaFree(data); }

  void write(const std::vector<T> &values) const {
    check(cudaMemcpy(data, values.data(), size * sizeof(T), cudaMemcpyDefault));
    check(cudaDeviceSynchronize());
  }
  std::vector<T> read() const {
    std::vector<T> values(size);
    check(cudaMemcpy(values.data(), data, size * sizeof(T), cudaMemcpyDefault));
    return values;
  }

  std::size_t size;
  T *data = nullptr;
};

inline void finish() {
  check(cudaGetLastError());
  check(cudaStreamSynchronize(nullptr));
}

/// The time for each of `count` calls in a row.
template <typename Launch> double seconds_for_each(int count, Launch launch) {
  return seconds_of([&] {
           for (int i = 0; i < count; ++i) launch();
           finish();
         }) /
         count;
}

} // namespace bench
