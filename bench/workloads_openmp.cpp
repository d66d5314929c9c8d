// The workloads that are plain loops, with OpenMP, built for the machine's own processor.
#include "workloads.hpp"

using namespace bench;

namespace {

template <typename T, typename Run>
void measure(const char *name, const std::vector<T> &result, int repeats, Run run) {
  const double seconds = seconds_of([&] {
    for (int i = 0; i < repeats; ++i) run();
  });
  report(name, seconds / repeats, result);
}

template <typename T> void triad(const char *name, std::size_t n) {
  std::vector<T> a(n);
  const std::vector<T> b = random_values<T>(n, 0, 1), c = random_values<T>(n, 1, 2);
  measure(name, a, 5, [&] {
#pragma omp parallel for simd
    for (std::size_t i = 0; i < n; ++i) a[i] = b[i] + T(0.4) * c[i];
  });
}

void stencil(std::size_t n) {
  std::vector<float> to(n * n);
  const std::vector<float> from = random_values<float>(n * n, 0, 1);
  measure("stencil", to, 5, [&] {
#pragma omp parallel for
    for (std::size_t row = 1; row < n - 1; ++row)
#pragma omp simd
      for (std::size_t i = row * n + 1; i < row * n + n - 1; ++i)
        to[i] = 0.25F * (from[i - n] + from[i + n] + from[i - 1] + from[i + 1]);
  });
}

void short_kernels() {
  std::vector<float> v = random_values<float>(short_items, 0, 1);
  measure("short_kernels", v, launches, [&] {
#pragma omp parallel for simd
    for (int i = 0; i < short_items; ++i) v[i] = 0.5F * v[i] + 1;
  });
}

} // namespace

int main(int count, char **arguments) {
  if (is_wanted("triad_double", count, arguments)) triad<double>("triad_double", cpu_sizes.triad);
  if (is_wanted("triad_float", count, arguments)) triad<float>("triad_float", cpu_sizes.triad);
  if (is_wanted("stencil", count, arguments)) stencil(cpu_sizes.grid);
  if (is_wanted("short_kernels", count, arguments)) short_kernels();
}
