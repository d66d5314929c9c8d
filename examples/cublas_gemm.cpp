// cuBLAS multiplies two buffers between two SYCL kernels, in each of the three ways to call it.
//
//   spoke++ -O2 cublas_gemm.cpp -I$CUDA_PATH/include -L$CUDA_PATH/lib64 -lcublas -lcudart
#include <sycl/sycl.hpp>

#include <cublas_v2.h>

#include <iostream>

constexpr int n = 256;
constexpr sycl::backend cuda = sycl::backend::cuda;

void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error(cublasGetStatusString(status));
}

/// C = A * B, all by rows.
void gemm(cublasHandle_t blas, CUstream stream, void *a, void *b, void *c) {
  const float one = 1, zero = 0;
  check(cublasSetStream(blas, stream));
  check(cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, static_cast<float *>(b), n,
                    static_cast<float *>(a), n, &zero, static_cast<float *>(c), n));
}

enum class route { host_task, interop_task, native_command };

bool multiplies_right(sycl::queue &queue, cublasHandle_t blas, route how) {
  const sycl::range<2> square(n, n);
  sycl::buffer<float, 2> left(square), right(square), product(square);

  queue.submit([&](sycl::handler &handler) {
    const sycl::accessor a(left, handler, sycl::write_only), b(right, handler, sycl::write_only);
    handler.parallel_for(square, [=](sycl::id<2> at) {
      a[at] = at[0] + 1;
      b[at] = at[1] % 5;
    });
  });

  queue.submit([&](sycl::handler &handler) {
    const sycl::accessor a(left, handler, sycl::read_only), b(right, handler, sycl::read_only);
    const sycl::accessor c(product, handler, sycl::write_only, sycl::no_init);
    const auto call = [=](sycl::interop_handle native) {
      gemm(blas, native.get_native_queue<cuda>(), native.get_native_mem<cuda>(a),
           native.get_native_mem<cuda>(b), native.get_native_mem<cuda>(c));
    };
    if (how == route::host_task) handler.host_task(call);
    // This one goes on the stream behind the kernel, with no wait on the host.
    if (how == route::native_command) handler.ext_codeplay_enqueue_native_command(call);
    if (how == route::interop_task)
      handler.interop_task([=](sycl::interop_handler native) {
        gemm(blas, native.get_queue(), native.get_mem(a), native.get_mem(b), native.get_mem(c));
      });
  });

  queue.submit([&](sycl::handler &handler) {
    const sycl::accessor c(product, handler);
    handler.parallel_for(square, [=](sycl::id<2> at) { c[at] += 1; });
  });
  queue.wait_and_throw();

  const sycl::host_accessor c(product, sycl::read_only);
  for (int row = 0; row < n; ++row)
    for (int column = 0; column < n; ++column)
      if (c[row][column] != float(n * (row + 1) * (column % 5) + 1)) return false;
  return true;
}

int main() {
  sycl::queue queue(
      [](const sycl::device &device) { return device.get_backend() == cuda ? 1 : -1; });
  cublasHandle_t blas = nullptr;
  check(cublasCreate(&blas));
  bool all_right = true;
  for (const auto &[name, how] :
       {std::pair("host_task", route::host_task), std::pair("interop_task", route::interop_task),
        std::pair("native command", route::native_command)}) {
    const bool is_right = multiplies_right(queue, blas, how);
    std::cout << name << ": " << (is_right ? "right" : "WRONG") << '\n';
    all_right &= is_right;
  }
  check(cublasDestroy(blas));
  return !all_right;
}
