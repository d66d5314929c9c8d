// The operators of vec, swizzles and marray. Each exists where the element type has it.
//
// They are declared once, not as friends of every instance, which keeps those cheap to compile.
// Argument-dependent lookup finds them through the base class `row`.
#pragma once

#include <sycl/detail/elementwise.hpp>

namespace sycl::detail::operators {

template <typename Derived> struct row {};

template <typename Derived> Derived derived_of(const row<Derived> *);
void derived_of(const volatile void *);

/// T, or the vec or marray from which a user's class T derives.
template <typename T, typename Derived = decltype(operators::derived_of(std::declval<T *>()))>
using operand_t = std::conditional_t<std::is_void_v<Derived>, T, Derived>;

template <typename T> SPOKE_INLINE constexpr const operand_t<T> &operand(const T &value) {
  return value;
}

/// The vec or marray that an operation on L and R works in.
template <typename L, typename R>
using common_row_t =
    std::enable_if_t<(has_elements_v<L> &&
                      (std::is_same_v<stored_t<L>, stored_t<R>> || is_broadcast_v<R, L>)) ||
                         (has_elements_v<R> && is_broadcast_v<L, R>),
                     stored_t<std::conditional_t<has_elements_v<R> && is_broadcast_v<L, R>, R, L>>>;

template <typename T> inline constexpr bool repeats_elements_v = false;
template <typename T, int N> inline constexpr bool repeats_elements_v<swizzled<T, N, false>> = true;

/// The value type of `Target`, a forwarded operand whose elements can be assigned.
template <typename Target, typename Operand = operand_t<std::decay_t<Target>>>
using target_row_t = std::enable_if_t<
    has_elements_v<Operand> && !repeats_elements_v<Operand> &&
        std::is_same_v<decltype(std::declval<Target &>()[0]), element_t<Operand> &>,
    stored_t<Operand>>;

template <typename Row> const element_t<Row> &any_element();

#define SPOKE_BINARY_OPERATOR(op, result)                                                          \
  template <typename L, typename R, typename Row = common_row_t<operand_t<L>, operand_t<R>>,       \
            typename = decltype(any_element<Row>() op any_element<Row>())>                         \
  SPOKE_INLINE constexpr result operator op(const L &lhs, const R &rhs) {                          \
    using T = element_t<Row>;                                                                      \
    return detail::map<result>([](const T &x, const T &y) SPOKE_INLINE_LAMBDA { return x op y; },  \
                               operators::operand(lhs), operators::operand(rhs));                  \
  }

#define SPOKE_ARITHMETIC_OPERATOR(op)                                                              \
  SPOKE_BINARY_OPERATOR(op, Row)                                                                   \
  template <typename L, typename Row = target_row_t<L>, typename R = Row,                          \
            typename = std::enable_if_t<std::is_same_v<common_row_t<Row, operand_t<R>>, Row>>,     \
            typename = decltype(any_element<Row>() op any_element<Row>())>                         \
  SPOKE_INLINE constexpr L &operator op## = (L && lhs, const R &rhs) {                             \
    detail::assign_elements(lhs, operators::operator op(lhs, rhs));                                \
    return lhs;                                                                                    \
  }

#define SPOKE_UNARY_OPERATOR(op, result)                                                           \
  template <typename V, typename Row = stored_t<V>, typename = decltype(op any_element<Row>())>    \
  SPOKE_INLINE constexpr result operator op(const row<V> &value) {                                 \
    return detail::map<result>([](const element_t<Row> &x) SPOKE_INLINE_LAMBDA { return op x; },   \
                               static_cast<const V &>(value));                                     \
  }

#define SPOKE_STEP_OPERATOR(op)                                                                    \
  template <typename V, typename Row = target_row_t<V>,                                            \
            typename = decltype(op std::declval<element_t<Row> &>())>                              \
  SPOKE_INLINE constexpr V &operator op(V &&value) {                                               \
    for_each_index<shape<Row>::size>([&](std::size_t i) SPOKE_INLINE_LAMBDA { op value[i]; });     \
    return value;                                                                                  \
  }                                                                                                \
  template <typename V, typename Row = target_row_t<V>,                                            \
            typename = decltype(op std::declval<element_t<Row> &>())>                              \
  SPOKE_INLINE constexpr Row operator op(V &&value, int) {                                         \
    Row old = value;                                                                               \
    op value;                                                                                      \
    return old;                                                                                    \
  }

// Scalars convert to the element type silently, and bool is an element type like any other.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wbool-operation"
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wint-in-bool-context"
#pragma GCC diagnostic ignored "-Wsign-conversion"
SPOKE_ARITHMETIC_OPERATOR(+)
SPOKE_ARITHMETIC_OPERATOR(-)
SPOKE_ARITHMETIC_OPERATOR(*)
SPOKE_ARITHMETIC_OPERATOR(/)
SPOKE_ARITHMETIC_OPERATOR(%)
SPOKE_ARITHMETIC_OPERATOR(&)
SPOKE_ARITHMETIC_OPERATOR(|)
SPOKE_ARITHMETIC_OPERATOR(^)
SPOKE_ARITHMETIC_OPERATOR(<<)
SPOKE_ARITHMETIC_OPERATOR(>>)
SPOKE_BINARY_OPERATOR(&&, mask_t<Row>)
SPOKE_BINARY_OPERATOR(||, mask_t<Row>)
SPOKE_BINARY_OPERATOR(==, mask_t<Row>)
SPOKE_BINARY_OPERATOR(!=, mask_t<Row>)
SPOKE_BINARY_OPERATOR(<, mask_t<Row>)
SPOKE_BINARY_OPERATOR(>, mask_t<Row>)
SPOKE_BINARY_OPERATOR(<=, mask_t<Row>)
SPOKE_BINARY_OPERATOR(>=, mask_t<Row>)
SPOKE_UNARY_OPERATOR(+, Row)
SPOKE_UNARY_OPERATOR(-, Row)
SPOKE_UNARY_OPERATOR(~, Row)
SPOKE_UNARY_OPERATOR(!, mask_t<Row>)
SPOKE_STEP_OPERATOR(++)
SPOKE_STEP_OPERATOR(--)
#pragma GCC diagnostic pop

#undef SPOKE_STEP_OPERATOR
#undef SPOKE_UNARY_OPERATOR
#undef SPOKE_ARITHMETIC_OPERATOR
#undef SPOKE_BINARY_OPERATOR

} // namespace sycl::detail::operators

namespace sycl::detail {

/// What a row converts to implicitly: its element if it has only one, or else nothing of use.
struct no_scalar;
template <typename T, std::size_t Size>
using sole_element_t = std::conditional_t<Size == 1, T, const no_scalar &>;

} // namespace sycl::detail
