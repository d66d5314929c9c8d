// sycl_ext_oneapi_matrix: a small matrix that a sub-group holds together, and what it can be.
#pragma once

#include <sycl/detail/matrix_fragment.hpp>
#include <sycl/ext/oneapi/bfloat16.hpp>
#include <sycl/sub_group.hpp>

#include <array>

namespace sycl {
namespace ext::oneapi::experimental::matrix {

enum class use { a, b, accumulator };
enum class layout { row_major, col_major, dynamic };

namespace precision {
class tf32;
}

enum class matrix_type {
  bf16,
  fp16,
  tf32,
  fp32,
  fp64,
  sint8,
  sint16,
  sint32,
  sint64,
  uint8,
  uint16,
  uint32,
  uint64
};

} // namespace ext::oneapi::experimental::matrix

namespace detail {

namespace matrices = ext::oneapi::experimental::matrix;

template <typename T>
using matrix_storage = std::conditional_t<std::is_same_v<T, matrices::precision::tf32>, float, T>;

template <typename T> constexpr matrices::matrix_type matrix_type_of() noexcept {
  using type = matrices::matrix_type;
  if constexpr (std::is_same_v<T, ext::oneapi::bfloat16>)
    return type::bf16;
  else if constexpr (std::is_same_v<T, half>)
    return type::fp16;
  else if constexpr (std::is_same_v<T, matrices::precision::tf32>)
    return type::tf32;
  else if constexpr (std::is_same_v<T, float>)
    return type::fp32;
  else if constexpr (std::is_same_v<T, double>)
    return type::fp64;
  else if constexpr (std::is_same_v<T, std::int32_t>)
    return type::sint32;
  else {
    static_assert(std::is_integral_v<T> && sizeof(T) == 1,
                  "a joint_matrix holds half, bfloat16, tf32, float, double, or integers of 8 bits "
                  "or, signed, of 32");
    return std::is_signed_v<T> ? type::sint8 : type::uint8;
  }
}

/// Types that can be multiplied and added.
struct matrix_product_types {
  matrices::matrix_type a, b, c, d;
  tiles::kind kind;
  std::size_t tile_depth; ///< K is a multiple of it, as M and N are of 8
};

inline constexpr auto matrix_products = [] {
  using type = matrices::matrix_type;
  using kind = tiles::kind;
  return std::array<matrix_product_types, 11>{
      {{type::fp16, type::fp16, type::fp32, type::fp32, kind::fp16, 8},
       {type::fp16, type::fp16, type::fp16, type::fp16, kind::fp16, 8},
       {type::fp16, type::fp16, type::fp32, type::fp16, kind::fp16, 8},
       {type::fp16, type::fp16, type::fp16, type::fp32, kind::fp16, 8},
       {type::bf16, type::bf16, type::fp32, type::fp32, kind::bf16, 8},
       {type::tf32, type::tf32, type::fp32, type::fp32, kind::tf32, 4},
       {type::fp64, type::fp64, type::fp64, type::fp64, kind::fp64, 4},
       {type::sint8, type::sint8, type::sint32, type::sint32, kind::s8_s8, 16},
       {type::sint8, type::uint8, type::sint32, type::sint32, kind::s8_u8, 16},
       {type::uint8, type::sint8, type::sint32, type::sint32, kind::u8_s8, 16},
       {type::uint8, type::uint8, type::sint32, type::sint32, kind::u8_u8, 16}}};
}();

template <typename Ta, typename Tb, typename Tc, typename Td> struct matrix_product {
  static constexpr std::size_t row = [] {
    std::size_t index = 0;
    for (const matrix_product_types &each : matrix_products) {
      if (each.a == matrix_type_of<Ta>() && each.b == matrix_type_of<Tb>() &&
          each.c == matrix_type_of<Tc>() && each.d == matrix_type_of<Td>())
        break;
      ++index;
    }
    return index;
  }();
  static_assert(row < matrix_products.size(),
                "no device multiplies these types; see info::device::matrix_combinations");
  static constexpr matrix_product_types types = matrix_products[row % matrix_products.size()];
};

struct matrix_access {
  template <typename Matrix> static auto &fragment_of(Matrix &matrix) noexcept {
    return matrix.fragment_;
  }
};

} // namespace detail

namespace ext::oneapi::experimental::matrix {

template <typename Group, typename T, use Use, std::size_t Rows, std::size_t Cols,
          layout Layout = layout::dynamic>
struct joint_matrix {
private:
  friend struct sycl::detail::matrix_access;
  using element = sycl::detail::matrix_storage<T>;
  static constexpr unsigned run = Use == use::accumulator ? 2
                                  : sizeof(element) > 4   ? 1
                                                          : 4 / sizeof(element);
  using fragment = sycl::detail::matrix_fragment<element, Use == use::b ? Cols : Rows,
                                                 Use == use::b ? Rows : Cols, run>;

  static_assert(std::is_same_v<Group, sycl::sub_group>, "a joint_matrix belongs to a sub-group");
  static_assert((Layout == layout::dynamic) == (Use == use::accumulator),
                "an accumulator's layout is dynamic, and a factor's row_major or col_major");
  static_assert(sycl::detail::matrix_type_of<T>() <= matrix_type::uint8 && fragment::run_bytes >= 4,
                "an accumulator cannot hold integers of 8 bits");
  static_assert(Rows * Cols != 0 && fragment::lines % spoke::tiles::lines == 0 &&
                    fragment::length % fragment::tile_length == 0,
                "M and N must be multiples of 8, and K of 16 bytes or 4 doubles");

  fragment fragment_;
};

} // namespace ext::oneapi::experimental::matrix
} // namespace sycl
