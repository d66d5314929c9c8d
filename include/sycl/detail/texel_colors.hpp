// Between a texel's bits and its colour. The format is data, so one kernel serves them all, and
// halves are converted by hand, so it needs no aspect::fp16.
#pragma once

#include <sycl/detail/texels.hpp>
#include <sycl/detail/value_traits.hpp>

#include <limits>
#include <type_traits>

namespace sycl::detail::texels {

/// `T` is float, or a 32-bit integer.
template <typename T> struct color {
  T of[4];
};
using words = color<std::uint32_t>;

template <typename Function> SPOKE_INLINE void for_channels(Function function) {
  function(0), function(1), function(2), function(3);
}

inline float from_half(std::uint32_t bits) {
  const std::uint32_t size = bits & 0x7fff;
  const std::uint32_t wide = size < 0x400
                                 ? __builtin_bit_cast(std::uint32_t, float(size) * 0x1p-24F)
                                 : (size << 13) + (size < 0x7c00 ? 0x38000000 : 0x70000000);
  return __builtin_bit_cast(float, wide | (bits & 0x8000) << 16);
}

/// To the nearest, and a tie to the even one. Adding a half lines up the digits of a subnormal.
inline std::uint32_t to_half(float value) {
  const auto bits = __builtin_bit_cast(std::uint32_t, value), size = bits & 0x7fffffff;
  const std::uint32_t narrow =
      size > 0x7f800000    ? 0x7e00
      : size >= 0x47800000 ? 0x7c00
      : size < 0x38800000
          ? __builtin_bit_cast(std::uint32_t, __builtin_fabsf(value) + 0.5F) - 0x3f000000
          : (size - 0x38000000 + 0xfff + (size >> 13 & 1)) >> 13;
  return narrow | (bits >> 16 & 0x8000);
}

/// The nearest integer within the bounds; 0 for a NaN.
template <typename T> std::int64_t saturate(T value, std::int64_t least, std::int64_t most) {
  std::int64_t whole = 0;
  if constexpr (std::is_integral_v<T>)
    whole = value;
  else if (!__builtin_isnan(value))
    whole = static_cast<std::int64_t>(
        __builtin_rintf(__builtin_fminf(__builtin_fmaxf(value, -0x1p40F), 0x1p40F)));
  return whole < least ? least : whole > most ? most : whole;
}

template <typename T> T from_real(float value) {
  if constexpr (std::is_integral_v<T>)
    return static_cast<T>(saturate(__builtin_truncf(value), std::numeric_limits<T>::min(),
                                   std::numeric_limits<T>::max()));
  else
    return value;
}

template <typename T> color<T> border_of(const texel_grid &grid) {
  return {{0, 0, 0, T(grid.has_opaque_border)}};
}

template <typename T> color<T> decode(const texel_grid &grid, const words &texel) {
  color<T> result{{0, 0, 0, 1}};
  // `convert` gets a channel at the top of a word, and the count of the bits below it.
  const auto each = [&](auto convert) {
    for_channels([&](int channel) {
      const unsigned first = grid.first_bit[channel], spare = (32 - grid.bits[channel]) % 32;
      const std::uint32_t word = first < 32   ? texel.of[0]
                                 : first < 64 ? texel.of[1]
                                 : first < 96 ? texel.of[2]
                                              : texel.of[3];
      const T value = convert(word >> first % 32 << spare, spare);
      result.of[channel] = grid.bits[channel] ? value : result.of[channel];
    });
    return result;
  };
  using word = std::uint32_t;
  switch (grid.kind) {
  case channel_kind::unorm:
    return each([](word top, unsigned spare) {
      return from_real<T>(float(int(top >> spare)) / float(~0U >> spare));
    });
  case channel_kind::snorm:
    return each([](word top, unsigned spare) {
      return from_real<T>(__builtin_fmaxf(float(int(top) >> spare) / float(~0U >> 1 >> spare), -1));
    });
  case channel_kind::half:
    return each([](word top, unsigned) { return from_real<T>(from_half(top >> 16)); });
  case channel_kind::real:
    return each([](word top, unsigned) { return from_real<T>(__builtin_bit_cast(float, top)); });
  case channel_kind::sint:
    return each([](word top, unsigned spare) { return T(int(top) >> spare); });
  default: return each([](word top, unsigned spare) { return T(top >> spare); });
  }
}

template <typename T> words encode(const texel_grid &grid, const color<T> &given) {
  words texel{};
  // `convert` gets a channel's value, and the largest that its bits hold with no sign.
  const auto each = [&](auto convert) {
    for_channels([&](int channel) {
      const bool is_stored = grid.bits[channel] && (channel == 0 || !grid.is_grey);
      const std::uint32_t most = is_stored ? ~0U >> (32 - grid.bits[channel]) : 0;
      const unsigned first = grid.first_bit[channel];
      const std::uint32_t field =
          (static_cast<std::uint32_t>(convert(given.of[channel], most)) & most) << first % 32;
      for_channels([&](unsigned index) { texel.of[index] |= first / 32 == index ? field : 0; });
    });
    return texel;
  };
  using limit = std::int64_t;
  switch (grid.kind) {
  case channel_kind::unorm:
    return each(
        [](T value, limit most) { return saturate(float(value) * float(int(most)), 0, most); });
  case channel_kind::snorm:
    return each([](T value, limit most) {
      return saturate(float(value) * float(int(most / 2)), -most / 2 - 1, most / 2);
    });
  case channel_kind::half: return each([](T value, limit) { return to_half(float(value)); });
  case channel_kind::real:
    return each([](T value, limit) { return __builtin_bit_cast(std::uint32_t, float(value)); });
  case channel_kind::sint:
    return each([](T value, limit most) { return saturate(value, -most / 2 - 1, most / 2); });
  default: return each([](T value, limit most) { return saturate(value, 0, most); });
  }
}

} // namespace sycl::detail::texels
