// What range and id share: one size_t for each dimension, and element-wise operators.
#pragma once

#include <cstddef>
#include <type_traits>

/// Runs a statement with a constant `d` for each dimension. A loop would keep the elements in
/// memory until it was unrolled, which is too late for the passes that read index arithmetic.
#define SPOKE_FOR_EACH_DIMENSION(dimensions, ...)                                                  \
  {                                                                                                \
    constexpr int d = 0;                                                                           \
    __VA_ARGS__;                                                                                   \
  }                                                                                                \
  if constexpr ((dimensions) > 1) {                                                                \
    constexpr int d = 1;                                                                           \
    __VA_ARGS__;                                                                                   \
  }                                                                                                \
  if constexpr ((dimensions) > 2) {                                                                \
    constexpr int d = 2;                                                                           \
    __VA_ARGS__;                                                                                   \
  }                                                                                                \
  static_assert(true)

namespace sycl::detail {

/// What id and item convert to in place of size_t when they have several dimensions. The conversion
/// cannot be a template, or built-in operators such as pointer subscripts would not consider it.
class no_scalar_index {};
template <int Dimensions>
using scalar_index = std::conditional_t<Dimensions == 1, std::size_t, no_scalar_index>;

/// Floating-point operands are left to the built-in operators, so `id * 0.5` keeps its fraction.
template <typename T, typename Index, bool IsClass = std::is_class_v<T>>
inline constexpr bool is_index_operand = std::is_convertible_v<const T &, Index>;
template <typename T, typename Index>
inline constexpr bool is_index_operand<T, Index, false> =
    std::is_integral_v<T> || (std::is_enum_v<T> && std::is_convertible_v<T, std::size_t>);

template <typename Index, typename L, typename R, typename Result = Index>
using if_index_operands =
    std::enable_if_t<(std::is_base_of_v<Index, L> || std::is_base_of_v<Index, R>) &&
                         is_index_operand<L, Index> && is_index_operand<R, Index>,
                     Result>;

template <typename Index, int Dimensions> class index_array {
  static_assert(Dimensions >= 1 && Dimensions <= 3, "an index space has 1, 2 or 3 dimensions");

public:
  static constexpr int dimensions = Dimensions;

  constexpr std::size_t get(int dimension) const noexcept { return values_[dimension]; }
  constexpr std::size_t &operator[](int dimension) noexcept { return values_[dimension]; }
  constexpr std::size_t operator[](int dimension) const noexcept { return values_[dimension]; }

  template <typename L, typename R>
  friend constexpr if_index_operands<Index, L, R, bool> operator==(const L &lhs,
                                                                   const R &rhs) noexcept {
    bool same = true;
    SPOKE_FOR_EACH_DIMENSION(Dimensions, same = same && element(lhs, d) == element(rhs, d));
    return same;
  }
  template <typename L, typename R>
  friend constexpr if_index_operands<Index, L, R, bool> operator!=(const L &lhs,
                                                                   const R &rhs) noexcept {
    return !(lhs == rhs);
  }

#define SPOKE_BINARY(op)                                                                           \
  template <typename L, typename R>                                                                \
  friend constexpr if_index_operands<Index, L, R> operator op(const L &lhs,                        \
                                                              const R &rhs) noexcept {             \
    Index result;                                                                                  \
    SPOKE_FOR_EACH_DIMENSION(Dimensions, result[d] = element(lhs, d) op element(rhs, d));          \
    return result;                                                                                 \
  }
#define SPOKE_ARITHMETIC(op)                                                                       \
  SPOKE_BINARY(op)                                                                                 \
  template <typename R = Index>                                                                    \
  friend constexpr std::enable_if_t<is_index_operand<R, Index>, Index &> operator op## =           \
      (Index & lhs, const R &rhs) noexcept {                                                       \
    return lhs = lhs op rhs;                                                                       \
  }
  // clang-format off
  SPOKE_ARITHMETIC(+) SPOKE_ARITHMETIC(-) SPOKE_ARITHMETIC(*) SPOKE_ARITHMETIC(/)
  SPOKE_ARITHMETIC(%) SPOKE_ARITHMETIC(<<) SPOKE_ARITHMETIC(>>)
  SPOKE_ARITHMETIC(&) SPOKE_ARITHMETIC(|) SPOKE_ARITHMETIC(^)
  SPOKE_BINARY(&&) SPOKE_BINARY(||) SPOKE_BINARY(<) SPOKE_BINARY(>) SPOKE_BINARY(<=) SPOKE_BINARY(>=)
#undef SPOKE_ARITHMETIC
#undef SPOKE_BINARY

  friend constexpr Index operator+(const Index &index) noexcept { return index; }
  // clang-format on
  friend constexpr Index operator-(const Index &index) noexcept { return 0 - index; }
  friend constexpr Index &operator++(Index &index) noexcept { return index += 1; }
  friend constexpr Index &operator--(Index &index) noexcept { return index -= 1; }
  friend constexpr Index operator++(Index &index, int) noexcept { return ++index - 1; }
  friend constexpr Index operator--(Index &index, int) noexcept { return --index + 1; }

protected:
  constexpr index_array() noexcept = default;
  template <typename... Rest>
  constexpr explicit index_array(std::size_t first, Rest... rest) noexcept
      : values_{first, rest...} {}

private:
  template <typename T> static constexpr std::size_t element(const T &operand, int d) noexcept {
    if constexpr (std::is_class_v<T>) {
      const Index &index = operand;
      return index.values_[d];
    } else {
      return static_cast<std::size_t>(operand);
    }
  }

  std::size_t values_[Dimensions] = {0}; // with {}, clang writes a loop
};

} // namespace sycl::detail
