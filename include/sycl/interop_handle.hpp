// The native objects that a host task or a native command may use. All are lent, not retained.
#pragma once

#include <sycl/access.hpp>
#include <sycl/detail/accessor_interface.hpp>
#include <sycl/detail/interop_core.hpp>

#include <type_traits>

namespace sycl {

template <typename T, int Dimensions, typename AllocatorT> class buffer;
template <typename T> class buffer_allocator;

namespace detail {

class accessor_impl;
struct interop_scope;

/// A device's address, which some programs take for an integer and others for a pointer.
struct native_address {
  native_handle value;

  operator unsigned long long() const noexcept { return value; }
  operator void *() const noexcept { return reinterpret_cast<void *>(value); }
  template <typename T> explicit operator T *() const noexcept {
    return reinterpret_cast<T *>(value);
  }
  explicit operator bool() const noexcept { return value != 0; }
};

template <> struct native_converter<native_address> {
  static native_address from_handles(list_view<native_handle> handles) noexcept {
    return {handles.front()};
  }
};

/// No class can be the operand of a reinterpret_cast. Where that is what get_native_mem gave,
/// spoke++ appends `->*as_pointer()`, which leaves any other type as it is.
struct as_pointer {
  friend void *operator->*(native_address address, as_pointer) noexcept { return address; }
  template <typename Native> friend Native operator->*(Native native, as_pointer) { return native; }
};

/// What an interop_handle gives. A backend specialises it where get_native gives another type.
template <backend Backend, typename SyclType> struct lent {
  using type = backend_return_t<Backend, SyclType>;
};
template <backend Backend, typename SyclType> using lent_t = typename lent<Backend, SyclType>::type;

/// A backend that has graphs specialises it.
template <backend Backend> struct native_graph {
  using type = void *;
};

template <backend Backend, typename SyclType>
SPOKE_RETURNS_CONTAINER lent_t<Backend, SyclType> lend(native_handle handle) {
  return native_converter<lent_t<Backend, SyclType>>::from_handles({&handle, 1});
}

} // namespace detail

class SPOKE_VISIBLE interop_handle {
public:
  interop_handle() = delete;

  SPOKE_API backend get_backend() const noexcept;

  /// The start of the accessor's buffer or sub-buffer, whatever its range.
  template <backend Backend, typename Accessor>
  SPOKE_RETURNS_CONTAINER auto get_native_mem(const Accessor &bufferAccessor) const {
    using element = std::remove_const_t<typename Accessor::value_type>;
    constexpr int dimensions = decltype(bufferAccessor.get_range())::dimensions;
    return detail::lend<Backend, buffer<element, dimensions, buffer_allocator<element>>>(
        native_memory(Backend, detail::slot_of(bufferAccessor).impl));
  }
  template <backend Backend> backend_return_t<Backend, queue> get_native_queue() const {
    return detail::lend<Backend, queue>(native_queue(Backend));
  }
  template <backend Backend> backend_return_t<Backend, device> get_native_device() const {
    return detail::lend<Backend, device>(native_device(Backend));
  }
  /// The one native context of the queue's device.
  template <backend Backend>
  SPOKE_RETURNS_CONTAINER detail::lent_t<Backend, context> get_native_context() const {
    return detail::lend<Backend, context>(native_context(Backend));
  }

  /// True in a graph's native command, when the backend has a graph for it to add its work to.
  SPOKE_API bool ext_codeplay_has_graph() const noexcept;
  template <backend Backend> auto ext_codeplay_get_native_graph() const {
    return reinterpret_cast<typename detail::native_graph<Backend>::type>(native_graph(Backend));
  }

private:
  friend struct detail::object_access;
  explicit interop_handle(detail::interop_scope *scope) noexcept : scope_(scope) {}

  SPOKE_API detail::native_handle native_memory(backend which,
                                                const detail::accessor_impl *accessor) const;
  SPOKE_API detail::native_handle native_queue(backend which) const;
  SPOKE_API detail::native_handle native_device(backend which) const;
  SPOKE_API detail::native_handle native_context(backend which) const;
  SPOKE_API detail::native_handle native_graph(backend which) const;

  detail::interop_scope *scope_;
};

/// What an interop_task receives. With no backend named, its functions mean CUDA.
class interop_handler : public interop_handle {
public:
  explicit interop_handler(const interop_handle &handle) noexcept : interop_handle(handle) {}

  template <backend Backend = backend::cuda> auto get_queue() const {
    return get_native_queue<Backend>();
  }
  template <backend Backend = backend::cuda, typename Accessor>
  auto get_mem(const Accessor &bufferAccessor) const {
    return single(get_native_mem<Backend>(bufferAccessor));
  }

private:
  static void *single(void *address) { return address; }
  template <typename Native> static Native single(std::vector<Native> natives) {
    return natives.front();
  }
};

namespace codeplay {
using interop_handle = sycl::interop_handler;
} // namespace codeplay

} // namespace sycl
