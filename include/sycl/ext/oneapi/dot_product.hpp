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

// The bytes of a signed word are signed. These are templates so that only a program that calls them
// pays for the vecs, and the sums keep the arguments out of deduction, so that swizzles convert.
#define SPOKE_DOT_ACCUMULATE(A, B)                                                                 \
  template <int Four = 4>                                                                          \
  std::int32_t dot_acc(vec<std::A##8_t, Four + 0> a, vec<std::B##8_t, Four + 0> b,                 \
                       std::int32_t c) noexcept {                                                  \
    return sycl::detail::accumulate_dot(a, b, c);                                                  \
  }                                                                                                \
  template <typename ByteA = std::A##8_t, typename ByteB = std::B##8_t>                            \
  std::int32_t dot_acc(std::A##32_t a, std::B##32_t b, std::int32_t c) noexcept {                  \
    return sycl::detail::accumulate_dot(sycl::detail::bytes_of_word<ByteA>(a),                     \
                                        sycl::detail::bytes_of_word<ByteB>(b), c);                 \
  }
SPOKE_DOT_ACCUMULATE(int, int)
SPOKE_DOT_ACCUMULATE(int, uint)
SPOKE_DOT_ACCUMULATE(uint, int)
SPOKE_DOT_ACCUMULATE(uint, uint)
#undef SPOKE_DOT_ACCUMULATE

} // namespace ext::oneapi
} // namespace sycl
