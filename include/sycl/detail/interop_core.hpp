// Backend interoperability with the native types erased: what the templates ask of the runtime.
#pragma once

#include <sycl/backend.hpp>
#include <sycl/detail/bundle_core.hpp>
#include <sycl/exception.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <vector>

namespace sycl {
class event;
class queue;
} // namespace sycl

namespace sycl::detail {

class buffer_impl;

/// A driver's own handle, as in pi_native.
using native_handle = std::uintptr_t;
using native_handles = shared_list<native_handle>;

/// A row of a backend's table: what make_* takes, and what get_native gives.
template <typename Input, typename Result = Input> struct native_types {
  using input = Input;
  using result = Result;
};

/// Converts between handles and a type that backend_traits names: a pointer, an integer, or a
/// vector of either. A backend's header specialises it for any other.
template <typename Native> struct native_converter {
  static Native from_handle(native_handle handle) noexcept {
    if constexpr (std::is_pointer_v<Native>)
      return reinterpret_cast<Native>(handle);
    else
      return static_cast<Native>(handle);
  }
  static native_handle to_handle(Native native) noexcept {
    if constexpr (std::is_pointer_v<Native>)
      return reinterpret_cast<native_handle>(native);
    else
      return static_cast<native_handle>(native);
  }
  /// The first handle, or null.
  static Native from_handles(list_view<native_handle> handles) noexcept {
    return from_handle(handles.empty() ? 0 : handles.front());
  }
  static native_handles to_handles(Native native) { return {to_handle(native)}; }
};

template <typename Native> struct native_converter<std::vector<Native>> {
  static std::vector<Native> from_handles(list_view<native_handle> handles) {
    std::vector<Native> natives;
    natives.reserve(handles.size());
    for (const native_handle handle : handles)
      natives.push_back(native_converter<Native>::from_handle(handle));
    return natives;
  }
  static native_handles to_handles(const std::vector<Native> &natives) {
    std::vector<native_handle> handles;
    handles.reserve(natives.size());
    for (const Native native : natives)
      handles.push_back(native_converter<Native>::to_handle(native));
    return handles;
  }
};

template <typename Native> native_handle to_handle(const Native &native) {
  return native_converter<Native>::to_handle(native);
}
template <typename Native> native_handles to_handles(const Native &native) {
  return native_converter<Native>::to_handles(native);
}

// Each throws errc::backend_mismatch for an object of another backend. Where the driver counts
// references, the caller gets one to each handle.
SPOKE_API native_handles natives_of(backend which, const platform &object);
SPOKE_API native_handles natives_of(backend which, const device &object);
/// One for each distinct native context among its devices.
SPOKE_API native_handles natives_of(backend which, const context &object);
SPOKE_API native_handles natives_of(backend which, const kernel &object);
SPOKE_API native_handles natives_of(backend which, const bundle_base &object);
SPOKE_API native_handles natives_of(backend which, const queue &object);
SPOKE_API native_handles natives_of(backend which, const event &object);
SPOKE_API native_handles natives_of(backend which, const std::shared_ptr<buffer_impl> &object);

SPOKE_API platform platform_from_native(backend which, native_handle native);
SPOKE_API device device_from_native(backend which, native_handle native);
SPOKE_API context context_from_native(backend which, native_handle native,
                                      const async_handler &handler);
SPOKE_API kernel kernel_from_native(backend which, native_handle native, const context &target);

/// Builds the programs up to `state`, and throws errc::invalid for one that is past it.
SPOKE_API bundle_pointer bundle_from_native_programs(backend which,
                                                     list_view<native_handle> programs,
                                                     const context &target,
                                                     list_view<device> devices, bundle_state state);
SPOKE_API bundle_pointer bundle_from_native_kernels(backend which, list_view<native_handle> kernels,
                                                    const context &target,
                                                    list_view<device> devices);

SPOKE_API queue queue_from_native(backend which, native_handle native, const context &target,
                                  const async_handler &handler);
/// Completes when all of `natives` have.
SPOKE_API event event_from_native(backend which, list_view<native_handle> natives,
                                  const context &target);

struct native_buffer {
  std::shared_ptr<buffer_impl> impl;
  std::size_t bytes;
};
/// `available` may be null.
SPOKE_API native_buffer buffer_from_native(backend which, native_handle native,
                                           const context &target, const event *available);

} // namespace sycl::detail
