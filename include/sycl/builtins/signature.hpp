// Makes a built-in function of a scalar expression.
//
// Each built-in is one variadic template, which is cheap to parse. It is also less specialised
// than any namesake, so under `using namespace sycl` a call that <cmath>, <algorithm> or the
// program can take just as well goes there instead of being ambiguous.
//
// It takes more than SYCL lists: a scalar may stand for any operand, and scalars of different types
// meet as they do in arithmetic, so that pow(x, 2) of a float is a float.
#pragma once

#include <sycl/marray.hpp>
#include <sycl/vec.hpp>

#include <type_traits>

namespace sycl::detail {

// What an enumeration, or a class that converts to a number, counts as.
template <typename T> struct number_overload {
  static T of(T);
};
template <typename... T> struct number_overloads : number_overload<T>... {
  using number_overload<T>::of...;
};
using as_number = number_overloads<short, unsigned short, int, unsigned, long, unsigned long,
                                   long long, unsigned long long, half, float, double>;

template <typename T, bool Plain = is_number_v<element_t<T>> || has_elements_v<T>, typename = void>
struct argument {};
template <typename T> struct argument<T, true> {
  using type = stored_t<T>;
};
template <typename T> using converted_t = decltype(as_number::of(std::declval<T &>()));
template <typename T> struct argument<T, false, std::void_t<converted_t<T>>> {
  using type = converted_t<T>;
};

template <typename A, typename B, bool Rows = has_elements_v<A> || has_elements_v<B>,
          typename = void>
struct common_pair {};
/// A half meets only its own kind, or argument-dependent lookup would prefer our functions to a
/// program's own wherever those convert an argument to half.
template <typename A, typename B>
struct common_pair<A, B, false,
                   std::enable_if_t<std::is_same_v<A, half> == std::is_same_v<B, half>>> {
  using type = std::conditional_t<std::is_same_v<A, B>, A, decltype(A() + B())>;
};
template <typename A, typename B>
struct common_pair<A, B, true, std::void_t<operators::common_row_t<A, B>>> {
  using type = operators::common_row_t<A, B>;
};

template <typename T> using argument_t = typename argument<operators::operand_t<T>>::type;
template <typename A, typename B> using common_pair_t = typename common_pair<A, B>::type;

/// The type in which `Count` arguments meet.
template <int Count, typename A, when<Count == 1> = 0> argument_t<A> meet(A *);
template <int Count, typename A, typename B, when<Count == 2> = 0>
common_pair_t<argument_t<A>, argument_t<B>> meet(A *, B *);
template <int Count, typename A, typename B, typename C, when<Count == 3> = 0>
common_pair_t<common_pair_t<argument_t<A>, argument_t<B>>, argument_t<C>> meet(A *, B *, C *);

template <int Count, typename... Arguments>
using common_t =
    decltype(detail::meet<Count>(static_cast<std::remove_cv_t<Arguments> *>(nullptr)...));

// The domains. Each gives the type that a function works in, or fails for a T outside it.

template <typename T>
inline constexpr bool is_sycl_floating_v =
    std::is_same_v<T, float> || std::is_same_v<T, double> || std::is_same_v<T, half>;
template <typename T>
inline constexpr bool is_sycl_integer_v = std::is_integral_v<T> && !std::is_same_v<T, bool>;

/// Integer scalars alone count as double, as in <cmath>.
template <typename T>
using floating_domain = std::enable_if_t<is_sycl_floating_v<element_t<T>> || std::is_integral_v<T>,
                                         std::conditional_t<std::is_integral_v<T>, double, T>>;
template <typename T>
using float_domain =
    std::enable_if_t<!has_elements_v<T> || std::is_same_v<element_t<T>, float>, rebind_t<T, float>>;
template <typename T> using integer_domain = std::enable_if_t<is_sycl_integer_v<element_t<T>>, T>;
template <typename T>
using number_domain =
    std::enable_if_t<std::is_integral_v<element_t<T>> || is_sycl_floating_v<element_t<T>>, T>;

template <typename... Arguments>
using floating_t = floating_domain<common_t<sizeof...(Arguments), Arguments...>>;

/// An argument, with a scalar converted to the element type of `Row`.
template <typename Row, typename T> SPOKE_INLINE constexpr decltype(auto) conform(T &argument) {
  using given = operators::operand_t<std::remove_const_t<T>>;
  if constexpr (has_elements_v<given> && shape<given>::size == shape<Row>::size)
    return operators::operand(argument);
  else
    return static_cast<element_t<Row>>(argument);
}

} // namespace sycl::detail

/// Defines `name` for `count` arguments in `domain`. The expression that follows computes an
/// element of the result from the pack `x`. `result` may depend on `T`, the type worked in.
#define SPOKE_BUILTIN(result, name, count, domain, ...)                                            \
  template <typename... Arguments,                                                                 \
            typename T = ::sycl::detail::domain<::sycl::detail::common_t<count, Arguments...>>>    \
  SPOKE_INLINE result name(Arguments... arguments) {                                               \
    return ::sycl::detail::map<result>([](auto... x) SPOKE_INLINE_LAMBDA { return __VA_ARGS__; },  \
                                       ::sycl::detail::conform<T>(arguments)...);                  \
  }
