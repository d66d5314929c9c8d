// The integer functions. Those that floating-point types share are in common.hpp.
#pragma once

#include <sycl/builtins/signature.hpp>

#include <cstdint>
#include <limits>

namespace sycl {
namespace detail::scalar {

template <typename T> inline constexpr int bit_width = 8 * sizeof(T);

/// T's bits, in an unsigned type that C++ does not promote to int.
template <typename T> SPOKE_INLINE auto bits_of(T x) {
  return std::common_type_t<unsigned_bits_t<T>, unsigned>{static_cast<unsigned_bits_t<T>>(x)};
}

template <typename T> SPOKE_INLINE bool top_bit(T x) {
  return static_cast<signed_bits_t<T>>(x) < 0;
}
template <typename T> SPOKE_INLINE bool is_negative(T x) {
  return std::is_signed_v<T> && top_bit(x);
}

/// The end of T's range on one side.
template <typename T> SPOKE_INLINE T limit(bool lower) {
  return lower ? std::numeric_limits<T>::min() : std::numeric_limits<T>::max();
}

template <typename T> SPOKE_INLINE T abs_diff(T x, T y) {
  return static_cast<T>(x < y ? bits_of(y) - bits_of(x) : bits_of(x) - bits_of(y));
}

template <typename T> SPOKE_INLINE T add_sat(T x, T y) {
  const T sum = static_cast<T>(bits_of(x) + bits_of(y));
  return (sum < x) != is_negative(y) ? limit<T>(is_negative(y)) : sum;
}

template <typename T> SPOKE_INLINE T sub_sat(T x, T y) {
  const T difference = static_cast<T>(bits_of(x) - bits_of(y));
  return (difference > x) != is_negative(y) ? limit<T>(!is_negative(y)) : difference;
}

template <typename T> SPOKE_INLINE auto hadd(T x, T y) { return (x & y) + ((x ^ y) >> 1); }
template <typename T> SPOKE_INLINE auto rhadd(T x, T y) { return (x | y) - ((x ^ y) >> 1); }

template <typename T> SPOKE_INLINE int clz(T x) {
  if (x == 0) return bit_width<T>;
  return sizeof(T) == 8 ? __builtin_clzll(bits_of(x))
                        : __builtin_clz(static_cast<unsigned>(bits_of(x))) - (32 - bit_width<T>);
}
template <typename T> SPOKE_INLINE int ctz(T x) {
  if (x == 0) return bit_width<T>;
  return sizeof(T) == 8 ? __builtin_ctzll(bits_of(x)) : __builtin_ctz(static_cast<unsigned>(x));
}
template <typename T> SPOKE_INLINE int popcount(T x) {
  return sizeof(T) == 8 ? __builtin_popcountll(bits_of(x))
                        : __builtin_popcount(static_cast<unsigned>(bits_of(x)));
}

template <typename T> SPOKE_INLINE auto rotate(T x, T count) {
  constexpr unsigned mask = bit_width<T> - 1;
  return bits_of(x) << (bits_of(count) & mask) | bits_of(x) >> (-bits_of(count) & mask);
}

template <typename T>
using doubled_t =
    std::conditional_t<std::is_signed_v<T>, typename integer_of_size<2 * sizeof(T)>::type,
                       std::make_unsigned_t<typename integer_of_size<2 * sizeof(T)>::type>>;

template <typename T> SPOKE_INLINE T mul_hi(T x, T y) {
  if constexpr (sizeof(T) < 8) {
    using wide =
        std::conditional_t<std::is_signed_v<T>, doubled_t<T>, decltype(doubled_t<T>{} + 0U)>;
    return static_cast<T>(static_cast<wide>(x) * static_cast<wide>(y) >> bit_width<T>);
  } else {
    // By halves, since not every target has integers of 128 bits.
    constexpr std::uint64_t low = 0xFFFFFFFF;
    const std::uint64_t a = bits_of(x), b = bits_of(y);
    const std::uint64_t first = (a >> 32) * (b & low) + ((a & low) * (b & low) >> 32);
    const std::uint64_t second = (a & low) * (b >> 32) + (first & low);
    const std::uint64_t high = (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
    return static_cast<T>(high - (is_negative(x) ? b : 0) - (is_negative(y) ? a : 0));
  }
}

template <typename T> SPOKE_INLINE auto mad_hi(T a, T b, T c) {
  return bits_of(scalar::mul_hi(a, b)) + bits_of(c);
}

template <typename T> SPOKE_INLINE T mad_sat(T a, T b, T c) {
  const T low = static_cast<T>(bits_of(a) * bits_of(b) + bits_of(c));
  const bool carry = bits_of(low) < bits_of(c);
  const T high = static_cast<T>(bits_of(scalar::mul_hi(a, b)) + carry - is_negative(c));
  return high == static_cast<T>(is_negative(low) ? -1 : 0) ? low : limit<T>(is_negative(high));
}

template <typename T> SPOKE_INLINE auto mul24(T x, T y) { return bits_of(x) * bits_of(y); }
template <typename T> SPOKE_INLINE auto mad24(T x, T y, T z) { return mul24(x, y) + bits_of(z); }

} // namespace detail::scalar

#define SPOKE_INTEGER(name, count)                                                                 \
  SPOKE_BUILTIN(T, name, count, integer_domain, detail::scalar::name(x...))
SPOKE_INTEGER(abs_diff, 2)
SPOKE_INTEGER(add_sat, 2)
SPOKE_INTEGER(clz, 1)
SPOKE_INTEGER(ctz, 1)
SPOKE_INTEGER(hadd, 2)
SPOKE_INTEGER(mad24, 3)
SPOKE_INTEGER(mad_hi, 3)
SPOKE_INTEGER(mad_sat, 3)
SPOKE_INTEGER(mul24, 2)
SPOKE_INTEGER(mul_hi, 2)
SPOKE_INTEGER(popcount, 1)
SPOKE_INTEGER(rhadd, 2)
SPOKE_INTEGER(rotate, 2)
SPOKE_INTEGER(sub_sat, 2)
#undef SPOKE_INTEGER

template <typename High, typename Low, typename T = detail::integer_domain<detail::stored_t<High>>,
          typename Half = detail::element_t<T>,
          detail::when<sizeof(Half) < 8 &&
                       std::is_same_v<detail::stored_t<Low>,
                                      detail::rebind_t<T, detail::unsigned_bits_t<Half>>>> = 0>
SPOKE_INLINE auto upsample(High hi, Low lo) {
  using whole = detail::scalar::doubled_t<Half>;
  return detail::map<detail::rebind_t<T, whole>>(
      [](whole high, whole low) SPOKE_INLINE_LAMBDA {
        return detail::scalar::bits_of(high) << detail::scalar::bit_width<Half> | low;
      },
      hi, lo);
}

} // namespace sycl
