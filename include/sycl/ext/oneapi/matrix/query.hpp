// sycl_ext_oneapi_matrix: which matrices can be multiplied. All devices take the same.
#pragma once

#include <sycl/device.hpp>
#include <sycl/ext/oneapi/experimental/device_architecture.hpp>
#include <sycl/ext/oneapi/matrix/joint_matrix.hpp>

namespace sycl::ext::oneapi::experimental {
namespace matrix {

struct combination {
  std::size_t max_msize, max_nsize, max_ksize;
  std::size_t msize, nsize, ksize;
  matrix_type atype, btype, ctype, dtype;
};

template <architecture, typename Ta, typename Tb, typename Tc, typename Td = Tc, std::size_t sM = 0,
          std::size_t sN = 0, std::size_t sK = 0>
struct matrix_params {
private:
  static constexpr std::size_t tile_depth =
      sycl::detail::matrix_product<Ta, Tb, Tc, Td>::types.tile_depth;
  static constexpr bool is_given = sM != 0 || sN != 0 || sK != 0;

public:
  static constexpr std::size_t M = is_given ? sM : 16, N = is_given ? sN : 16;
  static constexpr std::size_t K = is_given ? sK : 2 * tile_depth;
  static_assert(M * N * K != 0 && M % 8 == 0 && N % 8 == 0 && K % tile_depth == 0,
                "M and N must be multiples of 8, and K of 16 bytes or 4 doubles");

  template <typename Group, layout Layout>
  using joint_matrix_a = joint_matrix<Group, Ta, use::a, M, K, Layout>;
  template <typename Group, layout Layout>
  using joint_matrix_b = joint_matrix<Group, Tb, use::b, K, N, Layout>;
  template <typename Group> using joint_matrix_c = joint_matrix<Group, Tc, use::accumulator, M, N>;
  template <typename Group> using joint_matrix_d = joint_matrix<Group, Td, use::accumulator, M, N>;
};

} // namespace matrix

namespace info::device {

/// The usual shapes, with the fastest first.
struct matrix_combinations {
  using return_type = std::vector<matrix::combination>;
  template <typename List = return_type> static List query(const sycl::device &dev) {
    constexpr std::size_t shapes[][2] = {{16, 16}, {32, 8}, {8, 32}, {8, 16}, {8, 8}};
    List found;
    for (const auto &[a, b, c, d, kind, tile_depth] : sycl::detail::matrix_products) {
      if (a == matrix::matrix_type::fp16 && !dev.has(aspect::fp16)) continue;
      if (a == matrix::matrix_type::fp64 && !dev.has(aspect::fp64)) continue;
      for (const auto &[m, n] : shapes)
        for (const std::size_t k : {2 * tile_depth, tile_depth})
          found.push_back({0, 0, 0, m, n, k, a, b, c, d});
    }
    return found;
  }
};

} // namespace info::device
} // namespace sycl::ext::oneapi::experimental
