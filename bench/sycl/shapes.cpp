// The workloads of shapes.hpp, in standard SYCL.
#include "../shapes.hpp"
#include "array.hpp"

namespace {

using namespace bench;

template <typename Submit> double seconds_for_each(sycl::queue &q, Submit submit) {
  return seconds_of([&] {
           for (int i = 0; i < launches_for_a_run; ++i) submit();
           q.wait_and_throw();
         }) /
         launches_for_a_run;
}

template <typename T>
void triad(const char *name, sycl::queue &q, const triad_problem<T> &problem) {
  const array<T> out(q, problem.n), x(q, problem.b), y(q, problem.c);
  const double seconds = seconds_for_each(q, [&, a = out.data, b = x.data, c = y.data] {
    q.parallel_for(sycl::range(problem.n), [=](sycl::id<1> i) { a[i] = b[i] + T(0.5F) * c[i]; });
  });
  problem.report(name, seconds, out.read());
}

void sum(sycl::queue &q, const sum_problem &problem) {
  const array<float> values(q, problem.values), total(q, 1);
  const double seconds = seconds_for_each(q, [&, in = values.data] {
    q.parallel_for(sycl::range(values.size),
                   sycl::reduction(total.data, sycl::plus<float>(),
                                   sycl::property::reduction::initialize_to_identity()),
                   [=](sycl::id<1> i, auto &partial) { partial += in[i]; });
  });
  problem.report(seconds, total.read());
}

void spmv(sycl::queue &q, const spmv_problem &problem) {
  const array<int> starts(q, problem.starts), columns(q, problem.columns);
  const array<float> entries(q, problem.entries), in(q, problem.x), out(q, problem.rows);
  const double seconds = seconds_for_each(q, [&, start = starts.data, column = columns.data,
                                              entry = entries.data, x = in.data, y = out.data] {
    q.parallel_for(sycl::range(problem.rows), [=](std::size_t row) {
      float total = 0;
      for (int k = start[row]; k < start[row + 1]; ++k) total += entry[k] * x[column[k]];
      y[row] = total;
    });
  });
  problem.report(seconds, out.read());
}

void transpose(sycl::queue &q, const transpose_problem &problem) {
  constexpr std::size_t side = transpose_problem::tile, step = transpose_problem::tile_rows;
  const std::size_t rows = problem.rows, columns = problem.columns;
  const array<float> from(q, problem.in), to(q, from.size);
  const double seconds = seconds_for_each(q, [&, in = from.data, out = to.data] {
    q.submit([&](sycl::handler &h) {
      const sycl::local_accessor<float, 2> tile(sycl::range(side, side + 1), h);
      h.parallel_for(sycl::nd_range<2>({rows / side * step, columns}, {step, side}),
                     [=](sycl::nd_item<2> item) {
                       const std::size_t top = item.get_group(0) * side,
                                         left = item.get_group(1) * side;
                       const std::size_t y = item.get_local_id(0), x = item.get_local_id(1);
                       for (std::size_t k = 0; k < side; k += step)
                         tile[y + k][x] = in[(top + y + k) * columns + left + x];
                       sycl::group_barrier(item.get_group());
                       for (std::size_t k = 0; k < side; k += step)
                         out[(left + y + k) * rows + top + x] = tile[x][y + k];
                     });
    });
  });
  problem.report(seconds, to.read());
}

void softmax(sycl::queue &q, const softmax_problem &problem) {
  constexpr std::size_t group = softmax_problem::group;
  const std::size_t columns = problem.columns;
  const array<float> from(q, problem.in), to(q, from.size);
  const double seconds = seconds_for_each(q, [&, in = from.data, out = to.data] {
    q.parallel_for(sycl::nd_range<1>(problem.rows * group, group), [=](sycl::nd_item<1> item) {
      const std::size_t row = item.get_group(0) * columns, lane = item.get_local_id(0);
      float largest = -1e30F, total = 0;
      for (std::size_t k = lane; k < columns; k += group)
        largest = sycl::fmax(largest, in[row + k]);
      largest = sycl::reduce_over_group(item.get_group(), largest, sycl::maximum<float>());
      for (std::size_t k = lane; k < columns; k += group) total += sycl::exp(in[row + k] - largest);
      total = sycl::reduce_over_group(item.get_group(), total, sycl::plus<float>());
      for (std::size_t k = lane; k < columns; k += group)
        out[row + k] = sycl::exp(in[row + k] - largest) / total;
    });
  });
  problem.report(seconds, to.read());
}

void stencil3d(sycl::queue &q, const stencil3d_problem &problem) {
  const std::size_t side = problem.side, plane = side * side;
  const array<float> from(q, problem.in), to(q, from.size);
  const double seconds = seconds_for_each(q, [&, in = from.data, out = to.data] {
    q.parallel_for(sycl::range(problem.slices - 2, side - 2, side - 2), [=](sycl::id<3> at) {
      const std::size_t i = (at[0] + 1) * plane + (at[1] + 1) * side + at[2] + 1;
      out[i] = 0.4F * in[i] + 0.1F * (in[i - 1] + in[i + 1] + in[i - side] + in[i + side] +
                                      in[i - plane] + in[i + plane]);
    });
  });
  problem.report(seconds, to.read());
}

} // namespace

int main(int count, char **arguments) {
  const std::size_t scale = scale_from(count, arguments);
  sycl::queue q{sycl::property::queue::in_order()};
  triad("triad_float", q, triad_problem<float>(scale));
  if (q.get_device().has(sycl::aspect::fp16))
    triad("triad_half", q, triad_problem<sycl::half>(scale));
  sum(q, sum_problem(scale));
  spmv(q, spmv_problem(scale));
  transpose(q, transpose_problem(scale));
  softmax(q, softmax_problem(scale));
  stencil3d(q, stencil3d_problem(scale));
}
