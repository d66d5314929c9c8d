// Tells scalars, vec, swizzles and marray apart, without needing their definitions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

/// For what is smaller than its call. It inlines at -O0 too, and a debugger steps over it.
#ifdef __clang__
#define SPOKE_INLINE __attribute__((always_inline, nodebug)) inline
#else
#define SPOKE_INLINE __attribute__((always_inline, artificial)) inline
#endif

namespace sycl {

class half;
template <typename DataT, int NumElements> class vec;
template <typename DataT, std::size_t NumElements> class marray;

namespace detail {

template <typename Stored, int Size, bool Distinct> class swizzled;

template <bool Condition> using when = std::enable_if_t<Condition, int>;

template <typename T>
inline constexpr bool is_floating_v = std::is_floating_point_v<T> || std::is_same_v<T, half>;
template <typename T>
inline constexpr bool is_number_v = std::is_arithmetic_v<T> || std::is_same_v<T, half>;

enum class container : unsigned char { scalar, vec, marray };

/// A value seen as a row of elements. `rebind` is the same shape with another element type; for a
/// swizzle, that is a vec.
template <typename T> struct shape {
  using element = T;
  template <typename U> using rebind = U;
  static constexpr std::size_t size = 1;
  static constexpr container kind = container::scalar;
};
template <typename T, int N> struct shape<vec<T, N>> {
  using element = T;
  template <typename U> using rebind = vec<U, N>;
  static constexpr std::size_t size = N;
  static constexpr container kind = container::vec;
};
template <typename T, int N, bool Distinct>
struct shape<swizzled<T, N, Distinct>> : shape<vec<std::remove_const_t<T>, N>> {};
template <typename T> struct shape<const T> : shape<T> {};
template <typename T, std::size_t N> struct shape<marray<T, N>> {
  using element = T;
  template <typename U> using rebind = marray<U, N>;
  static constexpr std::size_t size = N;
  static constexpr container kind = container::marray;
};

template <typename T> using element_t = typename shape<T>::element;
template <typename T, typename Element>
using rebind_t = typename shape<T>::template rebind<Element>;
/// The type that can hold a T's value: T itself, or the vec that a swizzle stands for.
template <typename T> using stored_t = rebind_t<T, element_t<T>>;

/// Whether T is a vec, a swizzle or an marray.
template <typename T> inline constexpr bool has_elements_v = shape<T>::kind != container::scalar;
template <typename T> inline constexpr bool is_vec_or_swizzle_v = shape<T>::kind == container::vec;

template <std::size_t Bytes> struct integer_of_size {
  using type = std::int64_t;
};
template <> struct integer_of_size<1> {
  using type = std::int8_t;
};
template <> struct integer_of_size<2> {
  using type = std::int16_t;
};
template <> struct integer_of_size<4> {
  using type = std::int32_t;
};

/// The fixed-width integers that are as wide as T.
template <typename T> using signed_bits_t = typename integer_of_size<sizeof(T)>::type;
template <typename T> using unsigned_bits_t = std::make_unsigned_t<signed_bits_t<T>>;

} // namespace detail
} // namespace sycl
