// The product of two fragments, on a matrix unit or without one.
#pragma once

#include <sycl/detail/matrix_fragment.hpp>

namespace sycl::detail {

template <tiles::kind Kind>
using matrix_sum =
    std::conditional_t<Kind == tiles::kind::fp64, double,
                       std::conditional_t<(Kind > tiles::kind::fp64), std::int32_t, float>>;

/// A float with only the bits that a matrix unit reads.
inline float cut_to_tf32(float value) noexcept {
  constexpr std::uint32_t kept = ~0U << 13;
  return __builtin_bit_cast(float, __builtin_bit_cast(std::uint32_t, value) & kept);
}

template <tiles::kind Kind, typename Result, typename Left, typename Right, typename Addend>
void multiply_on_matrix_unit(Result &result, const Left &left, const Right &right,
                             const Addend &addend) noexcept {
  constexpr bool is_wide = Kind == tiles::kind::fp64;
  constexpr unsigned height = is_wide ? 1 : 2, depth = is_wide || Left::tiles_across % 2 ? 1 : 2;
  using word = std::conditional_t<is_wide, std::uint64_t, std::uint32_t>;
  SPOKE_UNROLLED for (unsigned top = 0; top < Left::tiles_down; top += height) {
    // The instruction's lower tile is zeros where the matrix has ended.
    const unsigned present = top + height <= Left::tiles_down ? height : 1;
    SPOKE_UNROLLED for (unsigned column = 0; column < Right::tiles_down; ++column) {
      matrix_sum<Kind> sums[2 * height] = {};
      SPOKE_UNROLLED for (unsigned index = 0; index < 2 * present; ++index) sums[index] =
          addend.values[Addend::run_of(top + index / 2, column) + index % 2];
      SPOKE_UNROLLED for (unsigned across = 0; across < Left::tiles_across; across += depth) {
        word factors[(height + 1) * depth] = {};
        SPOKE_UNROLLED for (unsigned step = 0; step < depth; ++step) {
          SPOKE_UNROLLED for (unsigned down = 0; down < present; ++down)
              __builtin_memcpy(&factors[step * height + down],
                               &left.values[Left::run_of(top + down, across + step)], sizeof(word));
          __builtin_memcpy(&factors[depth * height + step],
                           &right.values[Right::run_of(column, across + step)], sizeof(word));
        }
        __spoke_multiply_tiles(static_cast<unsigned>(Kind), depth, factors, sums);
      }
      SPOKE_UNROLLED for (unsigned index = 0; index < 2 * present; ++index)
          result.values[Result::run_of(top + index / 2, column) + index % 2] = sums[index];
    }
  }
}

template <tiles::kind Kind, typename Result, typename Left, typename Right, typename Addend>
void multiply_in_work_items(Result &result, const Left &left, const Right &right,
                            const Addend &addend) noexcept {
  // Integers wrap, as a matrix unit's do.
  using sum =
      std::conditional_t<std::is_integral_v<matrix_sum<Kind>>, std::uint32_t, matrix_sum<Kind>>;
  const auto factor = [](auto value) -> sum {
    if constexpr (Kind == tiles::kind::tf32)
      return cut_to_tf32(value);
    else
      return static_cast<matrix_sum<Kind>>(value);
  };
  typename Left::element rows[Left::lines][Left::length];
  typename Right::element columns[Right::lines][Right::length];
  left.gather(rows);
  right.gather(columns);
  Result::for_each([&](unsigned index, unsigned row, unsigned column) {
    sum total = static_cast<matrix_sum<Kind>>(addend.values[index]);
    for (unsigned step = 0; step < Left::length; ++step)
      total += factor(rows[row][step]) * factor(columns[column][step]);
    result.values[index] = static_cast<matrix_sum<Kind>>(total);
  });
}

} // namespace sycl::detail
