// C++20's bit_cast, for C++17 too.
#pragma once

#if __cplusplus >= 202002L
#include <bit>
#else
#include <type_traits>
#endif

namespace sycl {
namespace detail::without_adl {

#if __cplusplus >= 202002L
using std::bit_cast;
#else
template <typename To, typename From,
          std::enable_if_t<sizeof(To) == sizeof(From) && std::is_trivially_copyable_v<To> &&
                               std::is_trivially_copyable_v<From>,
                           int> = 0>
constexpr To bit_cast(const From &from) noexcept {
  return __builtin_bit_cast(To, from);
}
#endif

} // namespace detail::without_adl

// Argument-dependent lookup ignores a using-directive, so a library's own bit_cast of a half is not
// ambiguous.
using namespace detail::without_adl;

} // namespace sycl
