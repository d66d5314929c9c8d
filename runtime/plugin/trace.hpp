// SYCL_PI_TRACE: lines on the standard error stream about discovery and plugin calls.
#pragma once

#include <spoke/pi.h>

#include <cstdint>
#include <initializer_list>
#include <string>
#include <type_traits>

namespace sycl::detail {

enum class trace_level { off, discovery, calls };

/// Throws errc::runtime if the variable's value means nothing.
trace_level requested_trace_level();

/// Prints the line from trace_level::discovery up.
void trace_discovery(const std::string &line);

/// An argument of a plugin call, which is an address or a number.
struct trace_value {
  template <typename T> explicit trace_value(T value) noexcept : is_address(!is_number<T>) {
    if constexpr (is_number<T>)
      bits = static_cast<std::uint64_t>(value);
    else
      bits = reinterpret_cast<std::uintptr_t>(value);
  }

  template <typename T>
  static constexpr bool is_number = std::is_integral_v<T> || std::is_enum_v<T>;

  std::uint64_t bits;
  bool is_address;
};

void trace_call(const char *backend, const char *entry,
                std::initializer_list<trace_value> arguments, pi_result result) noexcept;

} // namespace sycl::detail
