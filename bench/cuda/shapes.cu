// The workloads of shapes.hpp, as plain CUDA with the algorithms of sycl/shapes.cpp.
#include "../shapes.hpp"
#include "array.cuh"

#include <cub/cub.cuh>
#include <cuda_fp16.h>

using namespace bench;

namespace {

template <typename T> __global__ void triad_kernel(T *a, const T *b, const T *c, std::size_t n) {
  if (const std::size_t i = global_id(); i < n) a[i] = b[i] + T(0.5F) * c[i];
}

template <typename T> void triad(const char *name, const triad_problem<T> &problem) {
  const array<T> a(problem.n), b(problem.b), c(problem.c);
  const double seconds = seconds_for_each(launches_for_a_run, [&] {
    triad_kernel<<<blocks_for(a.size), block>>>(a.data, b.data, c.data, a.size);
  });
  problem.report(name, seconds, a.read());
}

void sum(const sum_problem &problem) {
  const array<float> values(problem.values), total(1);
  std::size_t bytes = 0;
  check(cub::DeviceReduce::Sum(nullptr, bytes, values.data, total.data, values.size));
  const array<char> scratch(bytes);
  const double seconds = seconds_for_each(launches_for_a_run, [&] {
    check(cub::DeviceReduce::Sum(scratch.data, bytes, values.data, total.data, values.size));
  });
  problem.report(seconds, total.read());
}

__global__ void spmv_kernel(const int *start, const int *column, const float *entry, const float *x,
                            float *y, std::size_t rows) {
  const std::size_t row = global_id();
  if (row >= rows) return;
  float total = 0;
  for (int k = start[row]; k < start[row + 1]; ++k) total += entry[k] * x[column[k]];
  y[row] = total;
}

void spmv(const spmv_problem &problem) {
  const array<int> starts(problem.starts), columns(problem.columns);
  const array<float> entries(problem.entries), x(problem.x), y(problem.rows);
  const double seconds = seconds_for_each(launches_for_a_run, [&] {
    spmv_kernel<<<blocks_for(y.size), block>>>(starts.data, columns.data, entries.data, x.data,
                                               y.data, y.size);
  });
  problem.report(seconds, y.read());
}

constexpr unsigned side = transpose_problem::tile, step = transpose_problem::tile_rows;

__global__ void transpose_kernel(const float *in, float *out, std::size_t rows,
                                 std::size_t columns) {
  __shared__ float tile[side][side + 1];
  const std::size_t top = blockIdx.y * side, left = blockIdx.x * side;
  const unsigned y = threadIdx.y, x = threadIdx.x;
  for (unsigned k = 0; k < side; k += step) tile[y + k][x] = in[(top + y + k) * columns + left + x];
  __syncthreads();
  for (unsigned k = 0; k < side; k += step) out[(left + y + k) * rows + top + x] = tile[x][y + k];
}

void transpose(const transpose_problem &problem) {
  const array<float> in(problem.in), out(in.size);
  const double seconds = seconds_for_each(launches_for_a_run, [&] {
    transpose_kernel<<<dim3(problem.columns / side, problem.rows / side), dim3(side, step)>>>(
        in.data, out.data, problem.rows, problem.columns);
  });
  problem.report(seconds, out.read());
}

template <typename Operation> __device__ float over_block(float value, Operation combine) {
  using reducer = cub::BlockReduce<float, block>;
  __shared__ reducer::TempStorage scratch;
  __shared__ float result;
  value = reducer(scratch).Reduce(value, combine);
  if (threadIdx.x == 0) result = value;
  __syncthreads();
  return result;
}

__global__ void softmax_kernel(const float *in, float *out, std::size_t columns) {
  const std::size_t row = blockIdx.x * columns;
  float largest = -1e30F, total = 0;
  for (std::size_t k = threadIdx.x; k < columns; k += block) largest = fmaxf(largest, in[row + k]);
  largest = over_block(largest, [](float a, float b) { return fmaxf(a, b); });
  for (std::size_t k = threadIdx.x; k < columns; k += block) total += expf(in[row + k] - largest);
  total = over_block(total, [](float a, float b) { return a + b; });
  for (std::size_t k = threadIdx.x; k < columns; k += block)
    out[row + k] = expf(in[row + k] - largest) / total;
}

void softmax(const softmax_problem &problem) {
  const array<float> in(problem.in), out(in.size);
  const double seconds = seconds_for_each(launches_for_a_run, [&] {
    softmax_kernel<<<problem.rows, block>>>(in.data, out.data, problem.columns);
  });
  problem.report(seconds, out.read());
}

__global__ void stencil3d_kernel(const float *in, float *out, std::size_t row) {
  const std::size_t x = global_id() + 1, y = blockIdx.y * blockDim.y + threadIdx.y + 1,
                    plane = row * row;
  if (x + 1 >= row || y + 1 >= row) return;
  const std::size_t i = (blockIdx.z + 1) * plane + y * row + x;
  out[i] = 0.4F * in[i] + 0.1F * (in[i - 1] + in[i + 1] + in[i - row] + in[i + row] +
                                  in[i - plane] + in[i + plane]);
}

void stencil3d(const stencil3d_problem &problem) {
  const array<float> in(problem.in), out(in.size);
  const dim3 grid(blocks_for(problem.side - 2, 32), blocks_for(problem.side - 2, 8),
                  problem.slices - 2);
  const double seconds = seconds_for_each(launches_for_a_run, [&] {
    stencil3d_kernel<<<grid, dim3(32, 8)>>>(in.data, out.data, problem.side);
  });
  problem.report(seconds, out.read());
}

} // namespace

int main(int count, char **arguments) {
  const std::size_t scale = scale_from(count, arguments);
  triad("triad_float", triad_problem<float>(scale));
  triad("triad_half", triad_problem<__half>(scale));
  sum(sum_problem(scale));
  spmv(spmv_problem(scale));
  transpose(transpose_problem(scale));
  softmax(softmax_problem(scale));
  stencil3d(stencil3d_problem(scale));
}
