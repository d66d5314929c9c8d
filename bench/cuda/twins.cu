// The programs of apps/ as plain CUDA: the same algorithms and tiles, an item for each thread, and
// CUB where they use a reduction or a group algorithm. Each times what its program times.
#include "../twins.hpp"
#include "array.cuh"

#include <cub/cub.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

using namespace bench;

namespace {

template <typename Function> __global__ void for_each(std::size_t n, Function function) {
  if (const std::size_t i = global_id(); i < n) function(i);
}

struct product_at {
  const double *a, *b;
  __host__ __device__ double operator()(std::size_t i) const { return a[i] * b[i]; }
};

void stream(std::size_t scale) {
  const stream_problem problem(scale);
  constexpr double scalar = stream_problem::scalar;
  const std::size_t n = problem.n;
  const array<double> first(problem.initial), second(n), third(n), dot(1);
  double *a = first.data, *b = second.data, *c = third.data;
  const auto timed = [&](auto function) {
    return seconds_for_each(1, [&] { for_each<<<blocks_for(n), block>>>(n, function); });
  };
  double seconds = timed([=] __device__(std::size_t i) { c[i] = a[i]; });
  seconds += timed([=] __device__(std::size_t i) { b[i] = scalar * c[i]; });
  seconds += timed([=] __device__(std::size_t i) { c[i] = a[i] + b[i]; });
  seconds += timed([=] __device__(std::size_t i) { a[i] = b[i] + scalar * c[i]; });

  const auto products =
      thrust::make_transform_iterator(thrust::counting_iterator<std::size_t>(0), product_at{a, b});
  std::size_t bytes = 0;
  check(cub::DeviceReduce::Sum(nullptr, bytes, products, dot.data, n));
  const array<char> scratch(bytes);
  seconds += seconds_for_each(
      1, [&] { check(cub::DeviceReduce::Sum(scratch.data, bytes, products, dot.data, n)); });
  problem.report(seconds, first.read(), dot.read().front());
}

constexpr int tile = 16;

__global__ void matmul_kernel(const float *a, const float *b, float *c, int m, int n, int k) {
  __shared__ float tile_a[tile][tile], tile_b[tile][tile];
  const int y = threadIdx.y, x = threadIdx.x, row = blockIdx.y * tile + y,
            column = blockIdx.x * tile + x;
  float sum = 0;
  for (int base = 0; base < k; base += tile) {
    tile_a[y][x] = row < m && base + x < k ? a[row * k + base + x] : 0;
    tile_b[y][x] = base + y < k && column < n ? b[(base + y) * n + column] : 0;
    __syncthreads();
    for (int i = 0; i < tile; ++i) sum += tile_a[y][i] * tile_b[i][x];
    __syncthreads();
  }
  if (row < m && column < n) c[row * n + column] = sum;
}

void matmul(std::size_t scale) {
  const matmul_problem p(scale);
  const array<float> a(p.a), b(p.b), c(p.m * p.n);
  const dim3 grid(blocks_for(p.n, tile), blocks_for(p.m, tile));
  const double seconds = seconds_for_each(
      1, [&] { matmul_kernel<<<grid, dim3(tile, tile)>>>(a.data, b.data, c.data, p.m, p.n, p.k); });
  p.report(seconds, c.read());
}

__global__ void nbody_kernel(const float4 *position, const float4 *velocity, float4 *moved,
                             float4 *sped, int n) {
  __shared__ float4 nearby[block];
  constexpr float step = nbody_problem::step;
  const int i = global_id(), lane = threadIdx.x;
  const float4 self = i < n ? position[i] : float4{};
  float3 pull{};
  for (int base = 0; base < n; base += block) {
    nearby[lane] = base + lane < n ? position[base + lane] : float4{};
    __syncthreads();
    float3 part{};
    for (int j = 0; j < block; ++j) {
      const float4 other = nearby[j];
      const float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
      const float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + nbody_problem::softening);
      const float weight = other.w * inverse * inverse * inverse;
      part.x += dx * weight, part.y += dy * weight, part.z += dz * weight;
    }
    pull.x += part.x, pull.y += part.y, pull.z += part.z;
    __syncthreads();
  }
  if (i >= n) return;
  const float4 old = velocity[i];
  const float4 v =
      sped[i] = {old.x + pull.x * step, old.y + pull.y * step, old.z + pull.z * step, 0};
  moved[i] = {self.x + v.x * step, self.y + v.y * step, self.z + v.z * step, self.w};
}

void nbody(std::size_t scale) {
  const nbody_problem problem(scale);
  const array<float> positions(problem.positions), velocities(problem.velocities),
      moved(positions.size), sped(positions.size);
  const auto bodies = [](const array<float> &values) {
    return reinterpret_cast<float4 *>(values.data);
  };
  const double seconds = seconds_for_each(1, [&] {
    nbody_kernel<<<blocks_for(problem.n), block>>>(bodies(positions), bodies(velocities),
                                                   bodies(moved), bodies(sped), problem.n);
  });
  problem.report(seconds, moved.read());
}

__global__ void stencil_kernel(const float *in, const float *source, float *out, int rows,
                               int columns) {
  const int x = global_id(), y = blockIdx.y * blockDim.y + threadIdx.y, i = y * columns + x;
  if (x >= columns || y >= rows) return;
  const bool is_edge = y == 0 || x == 0 || y + 1 == rows || x + 1 == columns;
  out[i] = is_edge
               ? in[i]
               : 0.25F * (in[i - columns] + in[i + columns] + in[i - 1] + in[i + 1] + source[i]);
}

void stencil(std::size_t scale) {
  const stencil_problem p(scale);
  const array<float> grids[] = {array<float>(p.initial), array<float>(p.initial)}, source(p.source);
  const dim3 grid(blocks_for(p.columns, 32), blocks_for(p.rows, 8));
  const auto sweep_all = [&] {
    for (std::size_t sweep = 0; sweep < p.sweeps; ++sweep)
      stencil_kernel<<<grid, dim3(32, 8)>>>(grids[sweep % 2].data, source.data,
                                            grids[1 - sweep % 2].data, p.rows, p.columns);
    finish();
  };
  const double seconds = seconds_of(sweep_all, [&] { grids[0].write(p.initial); });
  p.report(seconds, grids[0].read(), grids[1].read());
}

constexpr std::size_t samples_for_a_block = 64 * block;

__global__ void histogram_kernel(const std::uint16_t *in, unsigned *total, std::size_t n) {
  __shared__ unsigned partial[block];
  const std::size_t begin = blockIdx.x * samples_for_a_block,
                    end = min(begin + samples_for_a_block, n);
  partial[threadIdx.x] = 0;
  __syncthreads();
  for (std::size_t i = begin + threadIdx.x; i < end; i += block)
    atomicAdd(&partial[in[i] >> 8], 1U);
  __syncthreads();
  if (partial[threadIdx.x]) atomicAdd(&total[threadIdx.x], partial[threadIdx.x]);
}

void histogram(std::size_t scale) {
  const histogram_problem problem(scale);
  const array<std::uint16_t> samples(problem.samples);
  const array<unsigned> counts(problem.bins);
  const double seconds = seconds_for_each(1, [&] {
    check(cudaMemsetAsync(counts.data, 0, counts.size * sizeof(unsigned)));
    histogram_kernel<<<blocks_for(samples.size, samples_for_a_block), block>>>(
        samples.data, counts.data, samples.size);
  });
  problem.report(seconds, counts.read());
}

constexpr unsigned scan_rows = 16;

__global__ void total_kernel(const unsigned *in, unsigned *totals, std::size_t n) {
  using reducer = cub::BlockReduce<unsigned, block>;
  __shared__ reducer::TempStorage scratch;
  std::size_t i = std::size_t{blockIdx.x} * block * scan_rows + threadIdx.x;
  unsigned sum = 0;
  for (unsigned row = 0; row < scan_rows && i < n; ++row, i += block) sum += in[i];
  sum = reducer(scratch).Sum(sum);
  if (threadIdx.x == 0) totals[blockIdx.x] = sum;
}

/// Each block scans its `rows`, on from the total of the blocks before it if there is `ends`.
__global__ void scan_kernel(const unsigned *in, unsigned *out, const unsigned *ends, std::size_t n,
                            unsigned rows) {
  using scanner = cub::BlockScan<unsigned, block>;
  __shared__ scanner::TempStorage scratch;
  std::size_t i = std::size_t{blockIdx.x} * block * rows + threadIdx.x;
  unsigned carry = blockIdx.x ? ends[blockIdx.x - 1] : 0;
  for (unsigned row = 0; row < rows; ++row, i += block) {
    unsigned sum = 0, total = 0;
    scanner(scratch).InclusiveSum(i < n ? in[i] : 0, sum, total);
    if (i < n) out[i] = carry + sum;
    carry += total;
    __syncthreads();
  }
}

void scan(std::size_t scale) {
  const scan_problem problem(scale);
  const array<unsigned> in(problem.values), out(in.size),
      totals(blocks_for(in.size, block * scan_rows)), ends(totals.size);
  const double seconds = seconds_for_each(1, [&] {
    total_kernel<<<totals.size, block>>>(in.data, totals.data, in.size);
    scan_kernel<<<1, block>>>(totals.data, ends.data, nullptr, totals.size,
                              blocks_for(totals.size));
    scan_kernel<<<totals.size, block>>>(in.data, out.data, ends.data, in.size, scan_rows);
  });
  problem.report(seconds, out.read());
}

__device__ float normal(float x) { return 0.5F + 0.5F * erff(x * 0.70710678F); }

void blackscholes(std::size_t scale) {
  const blackscholes_problem p(scale);
  const std::vector<float> zeros(p.n);
  const array<float> spots(p.spot, true), strikes(p.strike, true), expiries(p.years, true),
      volatilities(p.volatility, true), calls(zeros, true), puts(zeros, true);
  const float *spot = spots.data, *strike = strikes.data, *years = expiries.data,
              *volatility = volatilities.data;
  float *call = calls.data, *put = puts.data;
  const auto price = [=] __device__(std::size_t i) {
    constexpr float rate = blackscholes_problem::rate;
    const float s = spot[i], k = strike[i], t = years[i], sigma = volatility[i],
                spread = sigma * sqrtf(t);
    const float d1 = (logf(s / k) + (rate + 0.5F * sigma * sigma) * t) / spread;
    const float n1 = normal(d1), n2 = normal(d1 - spread), discounted = k * expf(-rate * t);
    call[i] = s * n1 - discounted * n2;
    put[i] = discounted * (1 - n2) - s * (1 - n1);
  };
  const double seconds =
      seconds_for_each(1, [&] { for_each<<<blocks_for(p.n), block>>>(p.n, price); });
  p.report(seconds, calls.read(), puts.read());
}

} // namespace

int main(int count, char **arguments) {
  return run_twin({{"stream", stream},
                   {"matmul", matmul},
                   {"nbody", nbody},
                   {"stencil", stencil},
                   {"histogram", histogram},
                   {"scan", scan},
                   {"blackscholes", blackscholes}},
                  count, arguments);
}
