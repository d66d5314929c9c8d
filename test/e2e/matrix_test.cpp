// sycl_ext_oneapi_matrix. The numbers are small and whole, so every product is exact.
#include "support/checks.hpp"

namespace {

using namespace test;
using namespace sycl::ext::oneapi::experimental::matrix;
namespace ex = sycl::ext::oneapi::experimental;
using sycl::half;
using sycl::sub_group;
using sycl::ext::oneapi::bfloat16;

static_assert(SYCL_EXT_ONEAPI_MATRIX == 1);

constexpr int group_size = 64;
const sycl::nd_range<1> one_group(group_size, group_size);
constexpr layout by_rows = layout::row_major, by_columns = layout::col_major;

template <typename T>
using stored = std::conditional_t<std::is_same_v<T, precision::tf32>, float, T>;

template <typename T> auto global(T *address) {
  return sycl::address_space_cast<sycl::access::address_space::global_space,
                                  sycl::access::decorated::no>(address);
}

/// A matrix in memory, with `spare` elements after each row or column.
struct placement {
  int rows, columns;
  layout order;
  int spare;

  int stride() const { return (order == by_rows ? columns : rows) + spare; }
  int size() const { return (order == by_rows ? rows : columns) * stride(); }
  int at(int row, int column) const {
    return order == by_rows ? row * stride() + column : column * stride() + row;
  }
};

template <typename T> std::vector<T> numbers(int count, int seed) {
  const int lowest = std::is_same_v<T, std::uint8_t> ? 126 : -2;
  return tabulate(count, [=](int i) { return T(float((i * seed + i / 7) % 5 + lowest)); });
}

/// Multiplies from global memory and from local, with lines that are aligned and lines that are
/// not.
template <typename Ta, typename Tb, typename Tc, typename Td, int M, int N, int K, layout LayoutA,
          layout LayoutB>
void expect_product(sycl::queue &queue) {
  for (const auto &[spare, order] : {std::pair(16, by_rows), {16, by_columns}, {1, by_rows}}) {
    const placement left{M, K, LayoutA, spare}, right{K, N, LayoutB, spare},
        sum{M, N, order, spare};
    const auto a = numbers<stored<Ta>>(left.size(), 1);
    const auto b = numbers<stored<Tb>>(right.size(), 2);
    const auto c = numbers<Tc>(sum.size(), 3);
    std::vector<Td> wanted(2 * sum.size(), Td(0.0F));
    for (int row = 0; row < M; ++row)
      for (int column = 0; column < N; ++column) {
        double total = c[sum.at(row, column)];
        for (int k = 0; k < K; ++k)
          total += double(a[left.at(row, k)]) * double(b[right.at(k, column)]);
        wanted[sum.at(row, column)] = wanted[sum.size() + sum.at(row, column)] = Td(total);
      }

    const device_array<stored<Ta>> given_a(queue, a);
    const device_array<stored<Tb>> given_b(queue, b);
    const device_array<Tc> given_c(queue, c);
    device_array<Td> results(queue, std::vector<Td>(wanted.size(), Td(0.0F)));
    queue
        .submit([&](sycl::handler &h) {
          const sycl::local_accessor<stored<Ta>> near_a(left.size(), h);
          const sycl::local_accessor<stored<Tb>> near_b(right.size(), h);
          h.parallel_for(one_group, [=, far_a = given_a.data, far_b = given_b.data,
                                     from = given_c.data,
                                     to = results.data](sycl::nd_item<1> item) {
            const auto local = [](const auto &array) {
              return array.template get_multi_ptr<sycl::access::decorated::no>();
            };
            item.wait_for(item.async_work_group_copy(local(near_a), global(far_a), left.size()),
                          item.async_work_group_copy(local(near_b), global(far_b), right.size()));
            const sub_group lanes = item.get_sub_group();
            const int task = lanes.get_group_linear_id();
            if (task > 1) return;
            joint_matrix<sub_group, Ta, use::a, M, K, LayoutA> first;
            joint_matrix<sub_group, Tb, use::b, K, N, LayoutB> second;
            joint_matrix<sub_group, Tc, use::accumulator, M, N> addend;
            joint_matrix<sub_group, Td, use::accumulator, M, N> result;
            if (task == 0) {
              joint_matrix_load(lanes, first, global(far_a), left.stride());
              joint_matrix_load(lanes, second, global(far_b), right.stride());
            } else {
              joint_matrix_load(lanes, first, local(near_a), left.stride());
              joint_matrix_load(lanes, second, local(near_b), right.stride());
            }
            joint_matrix_load(lanes, addend, global(from), sum.stride(), sum.order);
            joint_matrix_mad(lanes, result, first, second, addend);
            joint_matrix_store(lanes, result, global(to + task * sum.size()), sum.stride(),
                               sum.order);
          });
        })
        .wait_and_throw();
    EXPECT_EQ(results.read(), wanted)
        << M << " by " << N << " by " << K << ", " << spare << " spare";
  }
}

TEST(a_product, of_halves_has_sums_of_either_size) {
  sycl::queue queue;
  SKIP_WITHOUT(queue, fp16);
  expect_product<half, half, float, float, 16, 16, 16, by_rows, by_rows>(queue);
  expect_product<half, half, half, half, 8, 32, 8, by_columns, by_columns>(queue);
}

TEST(a_product, of_bfloat16_takes_either_layout) {
  sycl::queue queue;
  expect_product<bfloat16, bfloat16, float, float, 32, 8, 16, by_columns, by_rows>(queue);
  expect_product<bfloat16, bfloat16, float, float, 24, 8, 24, by_rows, by_columns>(queue);
}

TEST(a_product, of_bytes_heeds_the_sign_of_each_factor) {
  using std::int8_t, std::uint8_t;
  sycl::queue queue;
  expect_product<int8_t, int8_t, int, int, 16, 16, 16, by_rows, by_rows>(queue);
  expect_product<uint8_t, uint8_t, int, int, 8, 8, 32, by_rows, by_columns>(queue);
  expect_product<int8_t, uint8_t, int, int, 16, 8, 32, by_columns, by_columns>(queue);
  expect_product<uint8_t, int8_t, int, int, 8, 8, 16, by_rows, by_columns>(queue);
}

TEST(a_product, of_tf32_has_float_sums) {
  sycl::queue queue;
  expect_product<precision::tf32, precision::tf32, float, float, 16, 16, 8, by_rows, by_rows>(
      queue);
  expect_product<precision::tf32, precision::tf32, float, float, 8, 8, 4, by_columns, by_columns>(
      queue);
}

TEST(a_product, of_doubles_has_double_sums) {
  sycl::queue queue;
  SKIP_WITHOUT(queue, fp64);
  expect_product<double, double, double, double, 16, 8, 8, by_rows, by_columns>(queue);
}

TEST(an_accumulator, becomes_either_factor_of_the_next_product) {
  constexpr int side = 16;
  sycl::queue queue;
  const std::vector<float> given = numbers<float>(side * side, 3);
  device_array<float> values(queue, given);
  queue
      .parallel_for(one_group,
                    [at = values.data](sycl::nd_item<1> item) {
                      const sub_group lanes = item.get_sub_group();
                      if (lanes.get_group_linear_id() != 0) return;
                      joint_matrix<sub_group, float, use::accumulator, side, side> sums, before;
                      joint_matrix<sub_group, bfloat16, use::a, side, side, by_rows> left;
                      joint_matrix<sub_group, bfloat16, use::b, side, side, by_rows> right;
                      joint_matrix_prefetch<side, side>(lanes, at, side, by_rows);
                      joint_matrix_load(lanes, before, global(at), side, by_rows);
                      joint_matrix_copy(lanes, before, left);
                      joint_matrix_copy(lanes, before, right);
                      joint_matrix_apply(lanes, right, [](bfloat16 &element) { element += 1; });
                      joint_matrix_fill(lanes, sums, 100);
                      joint_matrix_mad(lanes, sums, left, right, sums);
                      joint_matrix_apply(lanes, sums, before,
                                         [](float &sum, float old) { sum -= old; });
                      joint_matrix_store(lanes, sums, global(at), side, by_rows);
                    })
      .wait_and_throw();
  EXPECT_EQ(values.read(), tabulate(side * side, [&](int i) {
              float total = 100 - given[i];
              for (int k = 0; k < side; ++k)
                total += given[i / side * side + k] * (given[k * side + i % side] + 1);
              return total;
            }));
}

TEST(a_factor_of_tf32, is_cut_to_ten_bits_and_visited_once_for_each_element) {
  sycl::queue queue;
  device_array<float> results(queue, 8 * 8 + 1);
  queue
      .parallel_for(
          one_group,
          [to = results.data](sycl::nd_item<1> item) {
            const sub_group lanes = item.get_sub_group();
            using shape = matrix_params<ex::architecture::nvidia_gpu_sm_90, precision::tf32,
                                        precision::tf32, float, float, 8, 8, 4>;
            shape::joint_matrix_a<sub_group, by_rows> left;
            shape::joint_matrix_b<sub_group, by_rows> right;
            shape::joint_matrix_c<sub_group> sums;
            joint_matrix_fill(lanes, left, 1 + 0x1p-10F + 0x1p-12F);
            int visits = 0;
            joint_matrix_apply(lanes, right, [&](float &element) { element = 1, ++visits; });
            joint_matrix_fill(lanes, sums, 0);
            joint_matrix_mad(lanes, sums, left, right, sums);
            visits = sycl::reduce_over_group(lanes, visits, sycl::plus<>());
            if (lanes.get_group_linear_id() != 0) return;
            joint_matrix_store(lanes, sums, global(to), 8, by_rows);
            if (lanes.leader()) to[8 * 8] = visits;
          })
      .wait_and_throw();
  std::vector wanted(8 * 8, 4 + 0x1p-8F);
  wanted.push_back(4 * 8);
  EXPECT_EQ(results.read(), wanted);
}

TEST(rounding_to_tf32, goes_to_the_nearest_even_and_keeps_special_values) {
  constexpr float step = 0x1p-10F;
  EXPECT_EQ(round_to_tf32(1 + step / 2), 1);
  EXPECT_EQ(round_to_tf32(1 + step * 3 / 2), 1 + 2 * step);
  EXPECT_EQ(round_to_tf32(-1 - step * 3 / 4), -1 - step);
  EXPECT_EQ(round_to_tf32(FLT_MAX), INFINITY);
  EXPECT_TRUE(std::isnan(round_to_tf32(sycl::bit_cast<float>(0x7f800001))));
  EXPECT_TRUE(std::isnan(round_to_tf32(sycl::bit_cast<float>(0xffffffff))));
}

TEST(the_combinations, begin_with_the_default_shape_of_their_types) {
  using shape = matrix_params<ex::architecture::nvidia_gpu_sm_80, bfloat16, bfloat16, float>;
  const sycl::device device;
  const auto all = device.get_info<ex::info::device::matrix_combinations>();
  const auto found = std::ranges::find(all, matrix_type::bf16, &combination::atype);
  ASSERT_NE(found, all.end());
  EXPECT_EQ(std::tuple(found->msize, found->nsize, found->ksize, found->dtype),
            std::tuple(shape::M, shape::N, shape::K, matrix_type::fp32));
  EXPECT_EQ(std::ranges::count(all, matrix_type::fp16, &combination::atype) != 0,
            device.has(sycl::aspect::fp16));
}

} // namespace
