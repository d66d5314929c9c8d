// The workloads as plain CUDA, with the same algorithms and block sizes as workloads_sycl.cpp.
#include "workloads.hpp"

#include <cuda.h>

using namespace bench;

namespace {

void check(int result) {
  if (result == 0) return;
  std::fprintf(stderr, "CUDA error %d\n", result);
  std::exit(1);
}

template <typename T> struct array {
  explicit array(const std::vector<T> &values) : size(values.size()) {
    check(cudaMalloc(&data, size * sizeof(T)));
    check(cudaMemcpy(data, values.data(), size * sizeof(T), cudaMemcpyDefault));
    check(cudaDeviceSynchronize());
  }
  ~array() { cudaFree(data); }

  std::size_t size;
  T *data = nullptr;
};

cudaStream_t stream;

template <typename T, typename Submit>
void measure(const char *name, const array<T> &result, int repeats, Submit submit) {
  const double seconds = seconds_of([&] {
    for (int i = 0; i < repeats; ++i) submit();
    check(cudaGetLastError());
    check(cudaStreamSynchronize(stream));
  });
  std::vector<T> values(result.size);
  check(cudaMemcpy(values.data(), result.data, result.size * sizeof(T), cudaMemcpyDefault));
  report(name, seconds / repeats, values);
}

template <typename T> __global__ void triad(T *a, const T *b, const T *c, std::size_t n) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) a[i] = b[i] + T(0.4) * c[i];
}

__global__ void matmul(const float *a, const float *b, float *c, int n) {
  __shared__ float tile_a[tile][tile], tile_b[tile][tile];
  const int down = threadIdx.y, across = threadIdx.x;
  const int row = blockIdx.y * tile + down, column = blockIdx.x * tile + across;
  float sum = 0;
  for (int base = 0; base < n; base += tile) {
    tile_a[down][across] = a[row * n + base + across];
    tile_b[down][across] = b[(base + down) * n + column];
    __syncthreads();
    for (int k = 0; k < tile; ++k) sum += tile_a[down][k] * tile_b[k][across];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

__global__ void nbody(const float4 *bodies, float4 *forces, int n) {
  __shared__ float4 nearby[group];
  const int lane = threadIdx.x, i = blockIdx.x * group + lane;
  const float4 self = bodies[i];
  float x = 0, y = 0, z = 0;
  for (int base = 0; base < n; base += group) {
    nearby[lane] = bodies[base + lane];
    __syncthreads();
    for (int j = 0; j < group; ++j) {
      const float4 other = nearby[j];
      const float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
      const float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + softening);
      const float pull = other.w * inverse * inverse * inverse;
      x += dx * pull, y += dy * pull, z += dz * pull;
    }
    __syncthreads();
  }
  forces[i] = make_float4(x, y, z, 0);
}

__global__ void stencil(const float *from, float *to, std::size_t n) {
  const std::size_t x = blockIdx.x * blockDim.x + threadIdx.x,
                    y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= n - 2 || y >= n - 2) return;
  const std::size_t i = (y + 1) * n + x + 1;
  to[i] = 0.25F * (from[i - n] + from[i + n] + from[i - 1] + from[i + 1]);
}

__global__ void histogram(const unsigned *samples, unsigned *totals, std::size_t n) {
  __shared__ unsigned counts[bins];
  const std::size_t lane = threadIdx.x, share = n / histogram_groups;
  counts[lane] = 0;
  __syncthreads();
  for (std::size_t i = lane; i < share; i += group)
    atomicAdd(&counts[samples[blockIdx.x * share + i]], 1U);
  __syncthreads();
  atomicAdd(&totals[lane], counts[lane]);
}

__global__ void blackscholes(const float *spot, const float *years, float *call, std::size_t n) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const float spread = 0.3F * sqrtf(years[i]);
  const float d = (logf(spot[i] / 30) + 0.065F * years[i]) / spread;
  call[i] = 0.5F * (spot[i] * erfcf(-0.70710678F * d) -
                    30 * expf(-0.02F * years[i]) * erfcf(-0.70710678F * (d - spread)));
}

__global__ void short_kernel(float *v) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  v[i] = 0.5F * v[i] + 1;
}

__global__ void empty() {}

template <typename T> void run_triad(const char *name, std::size_t n) {
  const array<T> a{std::vector<T>(n)}, b(random_values<T>(n, 0, 1)), c(random_values<T>(n, 1, 2));
  measure(name, a, 5, [&] { triad<<<n / group, group, 0, stream>>>(a.data, b.data, c.data, n); });
}

} // namespace

int main(int count, char **arguments) {
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  const auto wanted = [&](const char *name) { return is_wanted(name, count, arguments); };
  if (wanted("triad_double")) run_triad<double>("triad_double", gpu_sizes.triad);
  if (wanted("triad_float")) run_triad<float>("triad_float", gpu_sizes.triad);
  if (const int n = gpu_sizes.matrix; wanted("matmul")) {
    const array<float> a(random_values<float>(n * n, -1, 1)), b(random_values<float>(n * n, 0, 1)),
        c{std::vector<float>(n * n)};
    measure("matmul", c, 1, [&] {
      matmul<<<dim3(n / tile, n / tile), dim3(tile, tile), 0, stream>>>(a.data, b.data, c.data, n);
    });
  }
  if (const int n = gpu_sizes.bodies; wanted("nbody")) {
    const array<float> in(random_values<float>(4 * n, 0, 1)), out{std::vector<float>(4 * n)};
    measure("nbody", out, 1, [&] {
      nbody<<<n / group, group, 0, stream>>>(reinterpret_cast<float4 *>(in.data),
                                             reinterpret_cast<float4 *>(out.data), n);
    });
  }
  if (const std::size_t n = gpu_sizes.grid; wanted("stencil")) {
    const array<float> in(random_values<float>(n * n, 0, 1)), out{std::vector<float>(n * n)};
    measure("stencil", out, 5, [&] {
      stencil<<<dim3(n / 64, n / 4), dim3(64, 4), 0, stream>>>(in.data, out.data, n);
    });
  }
  if (const std::size_t n = gpu_sizes.samples; wanted("histogram")) {
    const array<unsigned> in(random_values<unsigned>(n, 0, bins)), out{std::vector<unsigned>(bins)};
    measure("histogram", out, 5, [&] {
      cudaMemsetAsync(out.data, 0, bins * sizeof(unsigned), stream);
      histogram<<<histogram_groups, group, 0, stream>>>(in.data, out.data, n);
    });
  }
  if (const std::size_t n = gpu_sizes.options; wanted("blackscholes")) {
    const array<float> spot(random_values<float>(n, 10, 50)),
        years(random_values<float>(n, 0.25, 5)), call{std::vector<float>(n)};
    measure("blackscholes", call, 5, [&] {
      blackscholes<<<n / group, group, 0, stream>>>(spot.data, years.data, call.data, n);
    });
  }
  if (wanted("short_kernels")) {
    const array<float> v(random_values<float>(short_items, 0, 1));
    measure("short_kernels", v, launches,
            [&] { short_kernel<<<short_items / group, group, 0, stream>>>(v.data); });
  }
  if (wanted("launch")) {
    CUfunction function = nullptr;
    check(cudaGetFuncBySymbol(&function, reinterpret_cast<const void *>(empty)));
    measure("launch", array<float>({0}), launches, [&] {
      check(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, stream, nullptr, nullptr));
    });
  }
}
