// Backend interoperability: a driver's own handles from SYCL objects, and SYCL objects from them.
// The types of the handles come with <sycl/backend/cuda.hpp> and <sycl/backend/opencl.hpp>.
#pragma once

#include <sycl/buffer.hpp>
#include <sycl/detail/interop_core.hpp>
#include <sycl/event.hpp>
#include <sycl/kernel_bundle.hpp>
#include <sycl/queue.hpp>

namespace sycl {

template <backend Backend, typename SyclType>
SPOKE_RETURNS_CONTAINER backend_return_t<Backend, SyclType> get_native(const SyclType &syclObject) {
  return detail::native_converter<backend_return_t<Backend, SyclType>>::from_handles(
      detail::natives_of(Backend, syclObject));
}

template <backend Backend, typename T, int Dimensions, typename AllocatorT>
SPOKE_RETURNS_CONTAINER backend_return_t<Backend, buffer<T, Dimensions, AllocatorT>>
get_native(const buffer<T, Dimensions, AllocatorT> &syclObject) {
  using native = backend_return_t<Backend, buffer<T, Dimensions, AllocatorT>>;
  return detail::native_converter<native>::from_handles(
      detail::natives_of(Backend, detail::impl_of(syclObject)->storage()));
}

/// In a kernel, any backend's native form of an accessor is a pointer to the start of its memory.
template <backend Backend, typename T, int Dimensions, access_mode Mode, target Target,
          access::placeholder IsPlaceholder>
auto get_native(const accessor<T, Dimensions, Mode, Target, IsPlaceholder> &syclObject) {
  return const_cast<T *>(static_cast<const T *>(syclObject.get_pointer()));
}

template <backend Backend, typename T, int Dimensions>
T *get_native(const local_accessor<T, Dimensions> &syclObject) {
  return syclObject.template get_multi_ptr<access::decorated::no>().get();
}

template <backend Backend>
platform make_platform(const backend_input_t<Backend, platform> &backendObject) {
  return detail::platform_from_native(Backend, detail::to_handle(backendObject));
}

template <backend Backend>
device make_device(const backend_input_t<Backend, device> &backendObject) {
  return detail::device_from_native(Backend, detail::to_handle(backendObject));
}

template <backend Backend>
context make_context(const backend_input_t<Backend, context> &backendObject,
                     const async_handler asyncHandler = {}) {
  return detail::context_from_native(Backend, detail::to_handle(backendObject), asyncHandler);
}

template <backend Backend>
queue make_queue(const backend_input_t<Backend, queue> &backendObject, const context &targetContext,
                 const async_handler asyncHandler = {}) {
  return detail::queue_from_native(Backend, detail::to_handle(backendObject), targetContext,
                                   asyncHandler);
}

template <backend Backend>
event make_event(const backend_input_t<Backend, event> &backendObject,
                 const context &targetContext) {
  return detail::event_from_native(Backend, detail::to_handles(backendObject), targetContext);
}

template <backend Backend, typename T, int Dimensions = 1,
          typename AllocatorT = buffer_allocator<std::remove_const_t<T>>>
buffer<T, Dimensions, AllocatorT>
make_buffer(const backend_input_t<Backend, buffer<T, Dimensions, AllocatorT>> &backendObject,
            const context &targetContext, event availableEvent = {}) {
  static_assert(Dimensions == 1, "a native memory object gives a buffer of one dimension");
  detail::native_buffer made = detail::buffer_from_native(Backend, detail::to_handle(backendObject),
                                                          targetContext, &availableEvent);
  const std::size_t count = made.bytes / sizeof(T);
  return detail::object_access::make<buffer<T, Dimensions, AllocatorT>>(
      detail::buffer_window::over(std::move(made.impl), count * sizeof(T)), range<1>(count),
      AllocatorT());
}

template <backend Backend, bundle_state State>
kernel_bundle<State>
make_kernel_bundle(const backend_input_t<Backend, kernel_bundle<State>> &backendObject,
                   const context &targetContext) {
  return detail::from_impl<kernel_bundle<State>>(
      detail::bundle_from_native_programs(Backend, detail::to_handles(backendObject), targetContext,
                                          targetContext.get_devices(), State));
}

template <backend Backend>
kernel make_kernel(const backend_input_t<Backend, kernel> &backendObject,
                   const context &targetContext) {
  return detail::kernel_from_native(Backend, detail::to_handle(backendObject), targetContext);
}

} // namespace sycl
