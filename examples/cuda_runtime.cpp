// SYCL and the CUDA runtime API use each other's memory, streams and events.
//
//   spoke++ -O2 cuda_runtime.cpp -I$CUDA_PATH/include -L$CUDA_PATH/lib64 -lcudart
#include <sycl/sycl.hpp>

#include <cuda_runtime_api.h>

#include <algorithm>
#include <iostream>
#include <vector>

constexpr std::size_t count = 1 << 20, bytes = count * sizeof(int);
constexpr sycl::backend cuda = sycl::backend::cuda;

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

/// Zeroes with CUDA, adds with SYCL and reads with CUDA. Only the shared stream orders the three.
bool takes_turns(sycl::queue &queue, cudaStream_t stream, int *data) {
  std::vector<int> result(count);
  check(cudaMemsetAsync(data, 0, bytes, stream));
  const sycl::event added = queue.parallel_for(count, [=](sycl::id<1> i) { data[i] += 42; });
  check(cudaMemcpyAsync(result.data(), data, bytes, cudaMemcpyDeviceToHost, stream));
  check(cudaEventSynchronize(sycl::get_native<cuda>(added)));

  cudaEvent_t copied = nullptr;
  check(cudaEventCreate(&copied));
  check(cudaEventRecord(copied, stream));
  sycl::make_event<cuda>(copied, queue.get_context()).wait();
  check(cudaEventDestroy(copied));
  return std::count(result.begin(), result.end(), 42) == count;
}

int main() {
  const sycl::device device = sycl::make_device<cuda>(0);
  const sycl::context context(device);

  void *memory = nullptr;
  cudaStream_t stream = nullptr;
  check(cudaMalloc(&memory, bytes));
  check(cudaStreamCreate(&stream));
  bool from_cuda = sycl::get_pointer_type(memory, context) == sycl::usm::alloc::device;
  {
    sycl::queue queue = sycl::make_queue<cuda>(stream, context);
    from_cuda &= takes_turns(queue, stream, static_cast<int *>(memory));
  }
  check(cudaStreamDestroy(stream));
  check(cudaFree(memory));

  sycl::queue queue(context, device, sycl::property::queue::in_order());
  int *data = sycl::malloc_device<int>(count, queue);
  const bool from_sycl = takes_turns(queue, sycl::get_native<cuda>(queue), data);
  sycl::free(data, queue);

  std::cout << "CUDA's pointer and stream in SYCL: " << (from_cuda ? "right" : "WRONG")
            << "\nSYCL's pointer and stream in CUDA: " << (from_sycl ? "right" : "WRONG") << '\n';
  return !(from_cuda && from_sycl);
}
