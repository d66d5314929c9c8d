// The workload of matrix_product.hpp, with joint_matrix.
#include "../matrix_product.hpp"
#include "array.hpp"

using namespace bench::matrix_product;
using namespace sycl::ext::oneapi::experimental::matrix;
using sycl::half;

namespace {

using moved = sycl::vec<std::uint32_t, 4>;

template <typename T> auto flat(T *address) {
  return sycl::address_space_cast<sycl::access::address_space::generic_space,
                                  sycl::access::decorated::no>(address);
}

void multiply(sycl::nd_item<2> item, const half *left, const half *right, float *result, unsigned n,
              half *lefts, half *rights) {
  const sycl::sub_group group = item.get_sub_group();
  const unsigned own = item.get_local_id(1);
  const unsigned top = item.get_group(0) * side, start = item.get_group(1) * side;
  const unsigned part_top = own / lanes / parts * part, part_start = own / lanes % parts * part;

  moved next_left[chunks], next_right[chunks];
  const auto fetch = [&](unsigned k) {
#pragma unroll
    for (unsigned i = 0; i < chunks; ++i) {
      const unsigned at = (own + i * items) * chunk;
      next_left[i] =
          *reinterpret_cast<const moved *>(left + (top + at / depth) * n + k + at % depth);
      next_right[i] =
          *reinterpret_cast<const moved *>(right + (k + at / side) * n + start + at % side);
    }
  };
  const auto keep = [&](unsigned slab) {
#pragma unroll
    for (unsigned i = 0; i < chunks; ++i) {
      const unsigned at = (own + i * items) * chunk;
      *reinterpret_cast<moved *>(lefts + slab * left_slab + at / depth * left_stride + at % depth) =
          next_left[i];
      *reinterpret_cast<moved *>(rights + slab * right_slab + at / side * right_stride +
                                 at % side) = next_right[i];
    }
  };

  joint_matrix<sycl::sub_group, float, use::accumulator, tile, tile> sums[part_tiles][part_tiles];
#pragma unroll
  for (unsigned i = 0; i < part_tiles * part_tiles; ++i)
    joint_matrix_fill(group, sums[i / part_tiles][i % part_tiles], 0);
  fetch(0);
  for (unsigned k = 0, slab = 0; k < n; k += depth, slab ^= 1) {
    keep(slab);
    sycl::group_barrier(item.get_group());
    if (k + depth < n) fetch(k + depth);
#pragma unroll
    for (unsigned step = 0; step < depth; step += tile) {
      joint_matrix<sycl::sub_group, half, use::a, tile, tile, layout::row_major> a[part_tiles];
      joint_matrix<sycl::sub_group, half, use::b, tile, tile, layout::row_major> b[part_tiles];
#pragma unroll
      for (unsigned i = 0; i < part_tiles; ++i) {
        joint_matrix_load(
            group, a[i],
            flat(lefts + slab * left_slab + (part_top + i * tile) * left_stride + step),
            left_stride);
        joint_matrix_load(
            group, b[i],
            flat(rights + slab * right_slab + step * right_stride + part_start + i * tile),
            right_stride);
      }
#pragma unroll
      for (unsigned i = 0; i < part_tiles * part_tiles; ++i) {
        auto &sum = sums[i / part_tiles][i % part_tiles];
        joint_matrix_mad(group, sum, a[i / part_tiles], b[i % part_tiles], sum);
      }
    }
  }
#pragma unroll
  for (unsigned i = 0; i < part_tiles * part_tiles; ++i)
    joint_matrix_store(group, sums[i / part_tiles][i % part_tiles],
                       flat(result + (top + part_top + i / part_tiles * tile) * n + start +
                            part_start + i % part_tiles * tile),
                       n, layout::row_major);
}

} // namespace

int main(int count, char **arguments) {
  const problem<half> given(bench::scale_from(count, arguments));
  sycl::queue queue(sycl::property::queue::in_order{});
  const bench::array<half> left(queue, given.left), right(queue, given.right);
  const bench::array<float> result(queue, given.n * given.n);
  const auto launch = [&, n = unsigned(given.n)](sycl::handler &h) {
    const sycl::local_accessor<half> lefts(2 * left_slab, h), rights(2 * right_slab, h);
    h.parallel_for(sycl::nd_range<2>({n / side, n / side * items}, {1, items}),
                   [=, a = left.data, b = right.data, c = result.data](sycl::nd_item<2> item)
                       [[sycl::reqd_sub_group_size(lanes), sycl::reqd_work_group_size(1, items)]] {
                         multiply(item, a, b, c, n, &lefts[0], &rights[0]);
                       });
  };
  const double seconds = bench::seconds_of([&] {
    for (int i = 0; i < launches_for_a_run; ++i) queue.submit(launch);
    queue.wait_and_throw();
  });
  given.report("half_product", seconds / launches_for_a_run, result.read());
}
