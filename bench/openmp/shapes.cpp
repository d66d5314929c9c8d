// The workloads of shapes.hpp, as OpenMP loops.
#include "../shapes.hpp"

using namespace bench;

namespace {

template <typename Run> double seconds_for_each(Run run) {
  return seconds_of([&] {
           for (int i = 0; i < launches_for_a_run; ++i) run();
         }) /
         launches_for_a_run;
}

template <typename T> void triad(const char *name, const triad_problem<T> &p) {
  std::vector<T> a(p.n);
  p.report(name, seconds_for_each([&] {
#pragma omp parallel for simd
             for (std::size_t i = 0; i < p.n; ++i) a[i] = p.b[i] + T(0.5F) * p.c[i];
           }),
           a);
}

void sum(const sum_problem &p) {
  std::vector<float> result(1);
  p.report(seconds_for_each([&] {
             float total = 0;
#pragma omp parallel for simd reduction(+ : total)
             for (std::size_t i = 0; i < p.values.size(); ++i) total += p.values[i];
             result[0] = total;
           }),
           result);
}

void spmv(const spmv_problem &p) {
  std::vector<float> y(p.rows);
  p.report(seconds_for_each([&] {
#pragma omp parallel for
             for (std::size_t row = 0; row < p.rows; ++row) {
               float total = 0;
               for (int k = p.starts[row]; k < p.starts[row + 1]; ++k)
                 total += p.entries[k] * p.x[p.columns[k]];
               y[row] = total;
             }
           }),
           y);
}

void transpose(const transpose_problem &p) {
  constexpr std::size_t side = transpose_problem::tile;
  std::vector<float> out(p.in.size());
  p.report(seconds_for_each([&] {
#pragma omp parallel for collapse(2)
             for (std::size_t top = 0; top < p.rows; top += side)
               for (std::size_t left = 0; left < p.columns; left += side)
                 for (std::size_t x = left; x < left + side; ++x)
                   for (std::size_t y = top; y < top + side; ++y)
                     out[x * p.rows + y] = p.in[y * p.columns + x];
           }),
           out);
}

void softmax(const softmax_problem &p) {
  std::vector<float> out(p.in.size());
  p.report(seconds_for_each([&] {
#pragma omp parallel for
             for (std::size_t row = 0; row < p.rows; ++row) {
               const float *from = &p.in[row * p.columns];
               float *to = &out[row * p.columns], largest = -1e30F, total = 0;
#pragma omp simd reduction(max : largest)
               for (std::size_t k = 0; k < p.columns; ++k) largest = std::fmax(largest, from[k]);
#pragma omp simd reduction(+ : total)
               for (std::size_t k = 0; k < p.columns; ++k) total += std::exp(from[k] - largest);
#pragma omp simd
               for (std::size_t k = 0; k < p.columns; ++k)
                 to[k] = std::exp(from[k] - largest) / total;
             }
           }),
           out);
}

void stencil3d(const stencil3d_problem &p) {
  const std::size_t side = p.side, plane = side * side;
  std::vector<float> out(p.in.size());
  p.report(seconds_for_each([&, in = p.in.data()] {
#pragma omp parallel for collapse(2)
             for (std::size_t z = 1; z < p.slices - 1; ++z)
               for (std::size_t y = 1; y < side - 1; ++y)
#pragma omp simd
                 for (std::size_t x = 1; x < side - 1; ++x) {
                   const std::size_t i = z * plane + y * side + x;
                   out[i] = 0.4F * in[i] + 0.1F * (in[i - 1] + in[i + 1] + in[i - side] +
                                                   in[i + side] + in[i - plane] + in[i + plane]);
                 }
           }),
           out);
}

} // namespace

int main(int count, char **arguments) {
  const std::size_t scale = scale_from(count, arguments);
  triad("triad_float", triad_problem<float>(scale));
  triad("triad_half", triad_problem<_Float16>(scale));
  sum(sum_problem(scale));
  spmv(spmv_problem(scale));
  transpose(transpose_problem(scale));
  softmax(softmax_problem(scale));
  stencil3d(stencil3d_problem(scale));
}
