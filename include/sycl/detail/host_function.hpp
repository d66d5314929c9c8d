// The callable of a host task or a native command, with its type erased.
#pragma once

#include <sycl/interop_handle.hpp>

#include <type_traits>
#include <utility>

namespace sycl::detail {

enum class host_function_kind : unsigned char {
  plain,         ///< takes nothing, so all of its accessors are on the host
  interop,       ///< takes an interop_handle, and runs when its dependencies are complete
  native_command ///< only enqueues native work, so it runs as soon as they are enqueued
};

/// Unlike std::function, it takes a callable that can only be moved.
struct host_function {
  virtual ~host_function() = default;
  virtual void run(const interop_handle &handle) = 0;
};

/// `Handle` is what the callable takes, or void.
template <typename Callable, typename Handle> struct stored_host_function final : host_function {
  explicit stored_host_function(Callable given) : callable(std::move(given)) {}

  void run([[maybe_unused]] const interop_handle &handle) override {
    if constexpr (std::is_void_v<Handle>) {
      callable();
    } else {
      Handle own(handle);
      if constexpr (std::is_invocable_v<Callable &, Handle &>)
        callable(own);
      else
        callable(std::move(own));
    }
  }

  // As std::function would. oneMath hands cuBLAS a captured std::complex<double> as a type that is
  // aligned so.
  alignas(Callable) alignas(16) Callable callable;
};

} // namespace sycl::detail
