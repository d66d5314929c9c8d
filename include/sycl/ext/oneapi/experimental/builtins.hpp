// printf for kernels.
#pragma once

#include <spoke/print_buffer.hpp>
#include <sycl/detail/rounding.hpp>

#include <type_traits>

namespace sycl::ext::oneapi::experimental {

/// In a kernel, the text appears when the kernel has ended, and the result is 0. A float is not
/// promoted there, so printing one needs no aspect::fp64.
template <typename... Arguments> int printf(const char *format, Arguments... arguments) {
  if (__spoke_on_device()) {
    spoke::print::append(spoke::print::printf_channel, format, sycl::detail::widen(arguments)...);
    return 0;
  }
  [[maybe_unused]] const auto promote = [](auto value) {
    if constexpr (std::is_class_v<decltype(value)>)
      return +value;
    else
      return value;
  };
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
#pragma GCC diagnostic ignored "-Wformat-security"
  return __builtin_printf(format, promote(sycl::detail::widen(arguments))...);
#pragma GCC diagnostic pop
}

} // namespace sycl::ext::oneapi::experimental
