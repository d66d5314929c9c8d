// The workload of matrix_product.hpp, as sycl/matrix_product.cpp has it but with nvcuda::wmma. With
// a second argument, it is cuBLAS that multiplies.
#include "../matrix_product.hpp"
#include "array.cuh"

#include <cublas_v2.h>
#include <mma.h>

using namespace bench::matrix_product;
using namespace nvcuda::wmma;

namespace {

__global__ __launch_bounds__(items) void multiply(const half *left, const half *right,
                                                  float *result, unsigned n) {
  __shared__ alignas(32) half lefts[2 * left_slab], rights[2 * right_slab];
  const unsigned own = threadIdx.x, top = blockIdx.y * side, start = blockIdx.x * side;
  const unsigned part_top = own / lanes / parts * part, part_start = own / lanes % parts * part;

  uint4 next_left[chunks], next_right[chunks];
  const auto fetch = [&](unsigned k) {
#pragma unroll
    for (unsigned i = 0; i < chunks; ++i) {
      const unsigned at = (own + i * items) * chunk;
      next_left[i] =
          *reinterpret_cast<const uint4 *>(left + (top + at / depth) * n + k + at % depth);
      next_right[i] =
          *reinterpret_cast<const uint4 *>(right + (k + at / side) * n + start + at % side);
    }
  };
  const auto keep = [&](unsigned slab) {
#pragma unroll
    for (unsigned i = 0; i < chunks; ++i) {
      const unsigned at = (own + i * items) * chunk;
      *reinterpret_cast<uint4 *>(lefts + slab * left_slab + at / depth * left_stride + at % depth) =
          next_left[i];
      *reinterpret_cast<uint4 *>(rights + slab * right_slab + at / side * right_stride +
                                 at % side) = next_right[i];
    }
  };

  fragment<accumulator, tile, tile, tile, float> sums[part_tiles][part_tiles];
#pragma unroll
  for (unsigned i = 0; i < part_tiles * part_tiles; ++i)
    fill_fragment(sums[i / part_tiles][i % part_tiles], 0);
  fetch(0);
  for (unsigned k = 0, slab = 0; k < n; k += depth, slab ^= 1) {
    keep(slab);
    __syncthreads();
    if (k + depth < n) fetch(k + depth);
#pragma unroll
    for (unsigned step = 0; step < depth; step += tile) {
      fragment<matrix_a, tile, tile, tile, half, row_major> a[part_tiles];
      fragment<matrix_b, tile, tile, tile, half, row_major> b[part_tiles];
#pragma unroll
      for (unsigned i = 0; i < part_tiles; ++i) {
        load_matrix_sync(a[i],
                         lefts + slab * left_slab + (part_top + i * tile) * left_stride + step,
                         left_stride);
        load_matrix_sync(b[i],
                         rights + slab * right_slab + step * right_stride + part_start + i * tile,
                         right_stride);
      }
#pragma unroll
      for (unsigned i = 0; i < part_tiles * part_tiles; ++i) {
        auto &sum = sums[i / part_tiles][i % part_tiles];
        mma_sync(sum, a[i / part_tiles], b[i % part_tiles], sum);
      }
    }
  }
#pragma unroll
  for (unsigned i = 0; i < part_tiles * part_tiles; ++i)
    store_matrix_sync(result + (top + part_top + i / part_tiles * tile) * n + start + part_start +
                          i % part_tiles * tile,
                      sums[i / part_tiles][i % part_tiles], n, mem_row_major);
}

} // namespace

int main(int count, char **arguments) {
  const problem<half> given(bench::scale_from(count, arguments));
  const bench::array<half> left(given.left), right(given.right);
  const bench::array<float> result(given.n * given.n);
  const unsigned n = given.n;
  cublasHandle_t library = nullptr;
  if (count > 2) bench::check(cublasCreate(&library));
  const double seconds = bench::seconds_for_each(launches_for_a_run, [&] {
    const float one = 1, zero = 0;
    if (library) // whose matrices are by columns
      bench::check(cublasSgemmEx(library, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, right.data,
                                 CUDA_R_16F, n, left.data, CUDA_R_16F, n, &zero, result.data,
                                 CUDA_R_32F, n));
    else
      multiply<<<dim3(n / side, n / side), items>>>(left.data, right.data, result.data, n);
  });
  given.report("half_product", seconds, result.read());
}
