// Applies a scalar operation to each element of vecs, swizzles and marrays.
//
// Everything unrolls in the front end and uses scalars alone. The optimiser then keeps elements in
// registers, a GPU joins their loads and stores, and a CPU vectorises across work-items.
#pragma once

#include <sycl/detail/value_traits.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

#define SPOKE_INLINE_LAMBDA __attribute__((always_inline))

namespace sycl::detail {

template <typename Function, std::size_t... Indexes>
SPOKE_INLINE constexpr void call_with_each(const Function &function,
                                           std::index_sequence<Indexes...> /*indexes*/) {
  (function(Indexes), ...);
}

template <std::size_t Count, typename Function>
SPOKE_INLINE constexpr void for_each_index(const Function &function) {
  if constexpr (Count <= 32)
    call_with_each(function, std::make_index_sequence<Count>());
  else
    for (std::size_t i = 0; i < Count; ++i) function(i);
}

/// Whether `Operand` stands for every element of a `Row` at once.
template <typename Operand, typename Row>
inline constexpr bool is_broadcast_v =
    !std::is_same_v<stored_t<Operand>, stored_t<Row>> && shape<Operand>::size == 1 &&
    (!has_elements_v<Operand> || shape<Row>::size > 1) &&
    std::is_convertible_v<const Operand &, element_t<Row>>;

/// Element `index` of an operand. A single value stands for all elements.
template <typename T>
SPOKE_INLINE constexpr decltype(auto) at(const T &operand, std::size_t index) {
  if constexpr (has_elements_v<T>)
    return operand[shape<T>::size == 1 ? 0 : index];
  else
    return operand;
}

/// What a comparison of two T gives.
template <typename T>
using mask_t =
    rebind_t<T, std::conditional_t<is_vec_or_swizzle_v<T>, signed_bits_t<element_t<T>>, bool>>;

/// `function` of the operands' elements. In a vec of integers, true is stored as -1.
template <typename Result, typename Function, typename... Operands>
SPOKE_INLINE constexpr Result map(const Function &function, const Operands &...operands) {
  if constexpr (has_elements_v<Result>) {
    using element = element_t<Result>;
    Result result{};
    for_each_index<shape<Result>::size>([&](std::size_t i) SPOKE_INLINE_LAMBDA {
      auto value = function(detail::at(operands, i)...);
      if constexpr (is_vec_or_swizzle_v<Result> && std::is_same_v<decltype(value), bool>)
        result[i] = static_cast<element>(-static_cast<int>(value));
      else
        result[i] = static_cast<element>(value);
    });
    return result;
  } else {
    return static_cast<Result>(function(operands...));
  }
}

/// How many elements a constructor's argument gives to a `Row`, or 0 if it does not suit.
template <typename Row, typename Argument>
inline constexpr std::size_t given_elements_v =
    std::is_convertible_v<const Argument &, element_t<Row>> ? 1
    : shape<Argument>::kind == shape<Row>::kind &&
            std::is_convertible_v<element_t<Argument>, element_t<Row>>
        ? shape<Argument>::size
        : 0;

/// Whether these arguments, side by side, make up a `Row`.
template <typename Row, typename... Arguments>
inline constexpr bool make_up_v =
    sizeof...(Arguments) > 1 && ((given_elements_v<Row, Arguments> != 0) && ...) &&
    (given_elements_v<Row, Arguments> + ... + 0) == shape<Row>::size;

/// Stores one such argument, and returns the place of the next.
template <typename T, typename Argument>
SPOKE_INLINE constexpr T *put(T *to, const Argument &argument) {
  if constexpr (std::is_convertible_v<const Argument &, T>) {
    *to = static_cast<T>(argument);
    return to + 1;
  } else {
    for_each_index<shape<Argument>::size>(
        [&](std::size_t i) SPOKE_INLINE_LAMBDA { to[i] = static_cast<T>(argument[i]); });
    return to + shape<Argument>::size;
  }
}

/// `value` is a copy, since the caller's may be one of the elements.
template <std::size_t Count, typename T> SPOKE_INLINE constexpr void fill(T *to, T value) {
  for_each_index<Count>([&](std::size_t i) SPOKE_INLINE_LAMBDA { to[i] = value; });
}

/// Copies the elements of `from`, which is no view, into `to`, which may be one.
template <typename To, typename From>
SPOKE_INLINE constexpr void assign_elements(To &to, const From &from) {
  for_each_index<shape<From>::size>([&](std::size_t i) SPOKE_INLINE_LAMBDA { to[i] = from[i]; });
}

} // namespace sycl::detail
