// The workloads in standard SYCL. workloads_cuda.cu and workloads_openmp.cpp are their twins.
#include "workloads.hpp"

#include <sycl/sycl.hpp>

namespace {

using namespace bench;
using sycl::nd_item;

template <typename T> struct array {
  array(sycl::queue &owner, const std::vector<T> &values)
      : queue(owner), size(values.size()), data(sycl::malloc_device<T>(size, queue)) {
    queue.copy(values.data(), data, size).wait();
  }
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

template <typename T, typename Submit>
void measure(const char *name, const array<T> &result, int repeats, Submit submit) {
  const double seconds = seconds_of([&] {
    for (int i = 0; i < repeats; ++i) submit();
    result.queue.wait_and_throw();
  });
  report(name, seconds / repeats, result.read());
}

template <typename T> void triad(const char *name, sycl::queue &q, std::size_t n) {
  const array<T> out(q, std::vector<T>(n)), x(q, random_values<T>(n, 0, 1)),
      y(q, random_values<T>(n, 1, 2));
  measure(name, out, 5, [&, a = out.data, b = x.data, c = y.data] {
    q.parallel_for(n, [=](sycl::id<1> i) { a[i] = b[i] + T(0.4) * c[i]; });
  });
}

void matmul(sycl::queue &q, int n) {
  const array<float> x(q, random_values<float>(n * n, -1, 1)),
      y(q, random_values<float>(n * n, 0, 1)), out(q, std::vector<float>(n * n));
  measure("matmul", out, 1, [&, a = x.data, b = y.data, c = out.data] {
    q.submit([&](sycl::handler &h) {
      const sycl::local_accessor<float, 2> tile_a({tile, tile}, h), tile_b({tile, tile}, h);
      h.parallel_for(sycl::nd_range<2>(sycl::range<2>(n, n), {tile, tile}), [=](nd_item<2> item) {
        const int row = item.get_global_id(0), column = item.get_global_id(1);
        const int down = item.get_local_id(0), across = item.get_local_id(1);
        float sum = 0;
        for (int base = 0; base < n; base += tile) {
          tile_a[down][across] = a[row * n + base + across];
          tile_b[down][across] = b[(base + down) * n + column];
          sycl::group_barrier(item.get_group());
          for (int k = 0; k < tile; ++k) sum += tile_a[down][k] * tile_b[k][across];
          sycl::group_barrier(item.get_group());
        }
        c[row * n + column] = sum;
      });
    });
  });
}

void nbody(sycl::queue &q, int n) {
  using sycl::float4;
  const array<float> in(q, random_values<float>(4 * n, 0, 1)), out(q, std::vector<float>(4 * n));
  const auto *bodies = reinterpret_cast<const float4 *>(in.data);
  auto *forces = reinterpret_cast<float4 *>(out.data);
  measure("nbody", out, 1, [&] {
    q.submit([&](sycl::handler &h) {
      const sycl::local_accessor<float4> nearby(group, h);
      h.parallel_for(sycl::nd_range<1>(n, group), [=](nd_item<1> item) {
        const int i = item.get_global_id(0), lane = item.get_local_id(0);
        const float4 self = bodies[i];
        float x = 0, y = 0, z = 0;
        for (int base = 0; base < n; base += group) {
          nearby[lane] = bodies[base + lane];
          sycl::group_barrier(item.get_group());
          for (int j = 0; j < group; ++j) {
            const float4 other = nearby[j], d = other - self;
            const float inverse =
                sycl::rsqrt(d.x() * d.x() + d.y() * d.y() + d.z() * d.z() + softening);
            const float pull = other.w() * inverse * inverse * inverse;
            x += d.x() * pull, y += d.y() * pull, z += d.z() * pull;
          }
          sycl::group_barrier(item.get_group());
        }
        forces[i] = float4(x, y, z, 0);
      });
    });
  });
}

void stencil(sycl::queue &q, std::size_t n) {
  const array<float> in(q, random_values<float>(n * n, 0, 1)), out(q, std::vector<float>(n * n));
  measure("stencil", out, 5, [&, from = in.data, to = out.data] {
    q.parallel_for(sycl::range<2>(n - 2, n - 2), [=](sycl::id<2> point) {
      const std::size_t i = (point[0] + 1) * n + point[1] + 1;
      to[i] = 0.25F * (from[i - n] + from[i + n] + from[i - 1] + from[i + 1]);
    });
  });
}

template <sycl::memory_scope Scope>
using counter = sycl::atomic_ref<unsigned, sycl::memory_order::relaxed, Scope>;

void histogram(sycl::queue &q, std::size_t n) {
  const array<unsigned> in(q, random_values<unsigned>(n, 0, bins)),
      out(q, std::vector<unsigned>(bins));
  measure("histogram", out, 5, [&, samples = in.data, totals = out.data] {
    q.memset(totals, 0, bins * sizeof(unsigned));
    q.submit([&](sycl::handler &h) {
      const sycl::local_accessor<unsigned> counts(bins, h);
      h.parallel_for(sycl::nd_range<1>(histogram_groups * group, group), [=](nd_item<1> item) {
        const std::size_t lane = item.get_local_id(0), share = n / histogram_groups;
        counts[lane] = 0;
        sycl::group_barrier(item.get_group());
        for (std::size_t i = lane; i < share; i += group)
          ++counter<sycl::memory_scope::work_group>(counts[samples[item.get_group(0) * share + i]]);
        sycl::group_barrier(item.get_group());
        counter<sycl::memory_scope::device>(totals[lane]) += counts[lane];
      });
    });
  });
}

void blackscholes(sycl::queue &q, std::size_t n) {
  const array<float> x(q, random_values<float>(n, 10, 50)), y(q, random_values<float>(n, 0.25, 5)),
      out(q, std::vector<float>(n));
  measure("blackscholes", out, 5, [&, spot = x.data, years = y.data, call = out.data] {
    q.parallel_for(n, [=](sycl::id<1> i) {
      const float spread = 0.3F * sycl::sqrt(years[i]);
      const float d = (sycl::log(spot[i] / 30) + 0.065F * years[i]) / spread;
      call[i] =
          0.5F * (spot[i] * sycl::erfc(-0.70710678F * d) -
                  30 * sycl::exp(-0.02F * years[i]) * sycl::erfc(-0.70710678F * (d - spread)));
    });
  });
}

void short_kernels(sycl::queue &q) {
  const array<float> values(q, random_values<float>(short_items, 0, 1));
  measure("short_kernels", values, launches, [&, v = values.data] {
    q.parallel_for(short_items, [=](sycl::id<1> i) { v[i] = 0.5F * v[i] + 1; });
  });
}

void launch(sycl::queue &q) {
  const array<float> nothing(q, {0});
  measure("launch", nothing, launches, [&] { q.single_task([] {}); });
}

} // namespace

int main(int count, char **arguments) {
  sycl::queue q{sycl::property::queue::in_order()};
  const sizes size = q.get_device().is_gpu() ? gpu_sizes : cpu_sizes;
  const auto wanted = [&](const char *name) { return is_wanted(name, count, arguments); };
  if (wanted("triad_double")) triad<double>("triad_double", q, size.triad);
  if (wanted("triad_float")) triad<float>("triad_float", q, size.triad);
  if (wanted("matmul")) matmul(q, size.matrix);
  if (wanted("nbody")) nbody(q, size.bodies);
  if (wanted("stencil")) stencil(q, size.grid);
  if (wanted("histogram")) histogram(q, size.samples);
  if (wanted("blackscholes")) blackscholes(q, size.options);
  if (wanted("short_kernels")) short_kernels(q);
  if (wanted("launch")) launch(q);
}
