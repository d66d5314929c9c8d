// Where in the user's program a command was submitted, for traces and for the checker.
#pragma once

namespace sycl::detail {

struct source_position {
  const char *file = "";
  unsigned line = 0;

  /// As a default argument, it gives the position of the call.
  static constexpr source_position current(const char *file = __builtin_FILE(),
                                           unsigned line = __builtin_LINE()) noexcept {
    return {file, line};
  }
};

} // namespace sycl::detail

/// The last parameter of a function that submits, waits or allocates.
#define SPOKE_CALLER                                                                               \
  ::sycl::detail::source_position where = ::sycl::detail::source_position::current()
