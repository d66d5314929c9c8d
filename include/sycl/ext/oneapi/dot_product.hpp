// The dot product of four bytes with four, added to an integer.
#pragma once

#include <sycl/vec.hpp>

#include <cstdint>

namespace sycl {
namespace detail {

/// The sum wraps around, as that of the processors' instructions does.
template <typename A, typename B>
std::int32_t accumulate_dot(const vec<A, 4> &a, const vec<B, 4> &b, std::int32_t c) noexcept {
  return static_cast<std::uint32_t>(c) + (a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]);
}

template <typename Byte> vec<Byte, 4> bytes_of_word(std::uint32_t word) noexcept {
  return {Byte(word), Byte(word >> 8), Byte(word >> 16), Byte(word >> 24)};
}

} // namespace detail

namespace ext::oneapi {

// The bytes of a signed word are signed.
#define SPOKE_DOT_ACCUMULATE(A, B)                                                                 \
  inline std::int32_t dot_acc(vec<std::A##8_t, 4> a, vec<std::B##8_t, 4> b,                        \
                              std::int32_t c) noexcept {                                           \
    return sycl::detail::accumulate_dot(a, b, c);                                                  \
  }                                                                                                \
  inline std::int32_t dot_acc(std::A##32_t a, std::B##32_t b, std::int32_t c) noexcept {           \
    return sycl::detail::accumulate_dot(sycl::detail::bytes_of_word<std::A##8_t>(a),               \
                                        sycl::detail::bytes_of_word<std::B##8_t>(b), c);           \
  }
SPOKE_DOT_ACCUMULATE(int, int)
SPOKE_DOT_ACCUMULATE(int, uint)
SPOKE_DOT_ACCUMULATE(uint, int)
SPOKE_DOT_ACCUMULATE(uint, uint)
#undef SPOKE_DOT_ACCUMULATE

} // namespace ext::oneapi
} // namespace sycl
