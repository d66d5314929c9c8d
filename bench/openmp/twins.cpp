// The programs of apps/ as OpenMP loops, in the form that comes naturally on a CPU.
#include "../twins.hpp"

#include <omp.h>

using namespace bench;

namespace {

template <typename Function> double seconds_over(std::size_t n, Function function) {
  return seconds_of([&] {
#pragma omp parallel for simd
    for (std::size_t i = 0; i < n; ++i) function(i);
  });
}

void stream(std::size_t scale) {
  const stream_problem p(scale);
  constexpr double scalar = stream_problem::scalar;
  std::vector<double> first = p.initial, second(p.n), third(p.n);
  double *a = first.data(), *b = second.data(), *c = third.data(), dot = 0;
  double seconds = seconds_over(p.n, [=](std::size_t i) { c[i] = a[i]; });
  seconds += seconds_over(p.n, [=](std::size_t i) { b[i] = scalar * c[i]; });
  seconds += seconds_over(p.n, [=](std::size_t i) { c[i] = a[i] + b[i]; });
  seconds += seconds_over(p.n, [=](std::size_t i) { a[i] = b[i] + scalar * c[i]; });
  seconds += seconds_of([&] {
    double total = 0;
#pragma omp parallel for simd reduction(+ : total)
    for (std::size_t i = 0; i < p.n; ++i) total += a[i] * b[i];
    dot = total;
  });
  p.report(seconds, first, dot);
}

void matmul(std::size_t scale) {
  const matmul_problem p(scale);
  std::vector<float> c(p.m * p.n);
  p.report(seconds_of([&] {
#pragma omp parallel for
             for (std::size_t row = 0; row < p.m; ++row) {
               float *to = &c[row * p.n];
               std::fill_n(to, p.n, 0.0F);
               for (std::size_t i = 0; i < p.k; ++i) {
                 const float factor = p.a[row * p.k + i], *from = &p.b[i * p.n];
#pragma omp simd
                 for (std::size_t column = 0; column < p.n; ++column)
                   to[column] += factor * from[column];
               }
             }
           }),
           c);
}

void nbody(std::size_t scale) {
  const nbody_problem p(scale);
  std::vector<float> moved = p.positions;
  p.report(seconds_of([&, at = p.positions.data()] {
#pragma omp parallel for
             for (std::size_t i = 0; i < 4 * p.n; i += 4) {
               float x = 0, y = 0, z = 0;
#pragma omp simd reduction(+ : x, y, z)
               for (std::size_t j = 0; j < 4 * p.n; j += 4) {
                 const float dx = at[j] - at[i], dy = at[j + 1] - at[i + 1],
                             dz = at[j + 2] - at[i + 2];
                 const float inverse = 1 / std::sqrt(dx * dx + dy * dy + dz * dz + p.softening);
                 const float weight = at[j + 3] * inverse * inverse * inverse;
                 x += dx * weight, y += dy * weight, z += dz * weight;
               }
               const float pull[] = {x, y, z};
               for (std::size_t axis = 0; axis < 3; ++axis)
                 moved[i + axis] =
                     at[i + axis] + (p.velocities[i + axis] + pull[axis] * p.step) * p.step;
             }
           }),
           moved);
}

void stencil(std::size_t scale) {
  const stencil_problem p(scale);
  std::vector<float> grids[] = {p.initial, p.initial};
  const auto sweep_all = [&, columns = p.columns] {
    for (std::size_t sweep = 0; sweep < p.sweeps; ++sweep) {
      const float *in = grids[sweep % 2].data(), *source = p.source.data();
      float *out = grids[1 - sweep % 2].data();
#pragma omp parallel for
      for (std::size_t row = 1; row < p.rows - 1; ++row)
#pragma omp simd
        for (std::size_t i = row * columns + 1; i < (row + 1) * columns - 1; ++i)
          out[i] = 0.25F * (in[i - columns] + in[i + columns] + in[i - 1] + in[i + 1] + source[i]);
    }
  };
  p.report(seconds_of(sweep_all, [&] { grids[0] = p.initial; }), grids[0], grids[1]);
}

void histogram(std::size_t scale) {
  const histogram_problem p(scale);
  std::vector<unsigned> counts;
  p.report(seconds_of([&] {
             unsigned bins[histogram_problem::bins] = {};
#pragma omp parallel for reduction(+ : bins)
             for (std::size_t i = 0; i < p.samples.size(); ++i) ++bins[p.samples[i] >> 8];
             counts.assign(std::begin(bins), std::end(bins));
           }),
           counts);
}

void scan(std::size_t scale) {
  const scan_problem p(scale);
  std::vector<unsigned> sums(p.values.size()), totals(omp_get_max_threads());
  p.report(seconds_of([&] {
#pragma omp parallel
             {
               const std::size_t thread = omp_get_thread_num(), threads = omp_get_num_threads();
               const std::size_t begin = sums.size() * thread / threads,
                                 end = sums.size() * (thread + 1) / threads;
               const unsigned *in = p.values.data();
               totals[thread] = std::accumulate(in + begin, in + end, 0U);
#pragma omp barrier
               std::inclusive_scan(in + begin, in + end, &sums[begin], std::plus<>(),
                                   std::accumulate(totals.data(), &totals[thread], 0U));
             }
           }),
           sums);
}

/// Clang has no vector form of std::erf, and one call of that would leave the whole loop scalar.
/// This is formula 7.1.26 of Abramowitz and Stegun, which is within 1.5e-7.
inline float vector_erf(float x) {
  const float t = 1 / (1 + 0.3275911F * std::fabs(x));
  float series = 1.061405429F;
  for (const float term : {-1.453152027F, 1.421413741F, -0.284496736F, 0.254829592F})
    series = series * t + term;
  return std::copysign(1 - series * t * std::exp(-x * x), x);
}

void blackscholes(std::size_t scale) {
  const blackscholes_problem p(scale);
  std::vector<float> calls(p.n), puts(p.n);
  const auto price = [&](std::size_t i) {
    const auto normal = [](float x) { return 0.5F + 0.5F * vector_erf(x * 0.70710678F); };
    const float s = p.spot[i], k = p.strike[i], t = p.years[i], sigma = p.volatility[i],
                spread = sigma * std::sqrt(t);
    const float d1 = (std::log(s / k) + (p.rate + 0.5F * sigma * sigma) * t) / spread;
    const float n1 = normal(d1), n2 = normal(d1 - spread), discounted = k * std::exp(-p.rate * t);
    calls[i] = s * n1 - discounted * n2;
    puts[i] = discounted * (1 - n2) - s * (1 - n1);
  };
  p.report(seconds_over(p.n, price), calls, puts);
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
