// A context: devices of one platform that share memory and kernels.
#pragma once

#include <sycl/backend.hpp>
#include <sycl/detail/descriptor.hpp>
#include <sycl/detail/shared_object.hpp>
#include <sycl/device.hpp>
#include <sycl/exception.hpp>
#include <sycl/platform.hpp>
#include <sycl/property_list.hpp>

#include <type_traits>
#include <vector>

namespace sycl {

namespace info::context {
SPOKE_DESCRIPTOR(platform, sycl::platform, const sycl::context &)
SPOKE_DESCRIPTOR(devices, std::vector<sycl::device>, const sycl::context &)
SPOKE_DESCRIPTOR(atomic_memory_order_capabilities, std::vector<memory_order>, const sycl::context &)
SPOKE_DESCRIPTOR(atomic_fence_order_capabilities, std::vector<memory_order>, const sycl::context &)
SPOKE_DESCRIPTOR(atomic_memory_scope_capabilities, std::vector<memory_scope>, const sycl::context &)
SPOKE_DESCRIPTOR(atomic_fence_scope_capabilities, std::vector<memory_scope>, const sycl::context &)
} // namespace info::context

namespace property::context::cuda {
/// Asks for what is the default: the CUDA context that the whole process shares.
struct use_primary_context {};
} // namespace property::context::cuda

namespace ext::oneapi::cuda::property::context {
using sycl::property::context::cuda::use_primary_context;
} // namespace ext::oneapi::cuda::property::context

template <> struct is_property<property::context::cuda::use_primary_context> : std::true_type {};
template <>
struct is_property_of<property::context::cuda::use_primary_context, context> : std::true_type {};

namespace detail {

/// A parameter that takes a bool, and neither a pointer, a number nor `{}`.
struct strict_bool {
  template <typename Bool, std::enable_if_t<std::is_same_v<Bool, bool>, int> = 0>
  strict_bool(Bool given) noexcept : value(given) {}
  bool value;
};

/// A parameter that takes any way of naming a context's devices.
struct context_devices {
  context_devices(const device &dev) noexcept : list(&dev, 1) {}
  context_devices(const platform &plt) noexcept : all_of(&plt) {}
  context_devices(const std::vector<device> &deviceList) noexcept : list(deviceList) {}

  list_view<device> list;
  const platform *all_of = nullptr; ///< in place of the list
};

} // namespace detail

/// The constructors that take a handler are templates so that `{}`, which would fit a handler as
/// well as a property list, means the list.
class SPOKE_VISIBLE context : public detail::shared_object<context, detail::context_impl> {
public:
  explicit context(const property_list &propList = {}) : context(device(), propList) {}
  explicit context(const device &dev, const property_list &propList = {})
      : context(dev, {}, propList, true) {}
  explicit context(const platform &plt, const property_list &propList = {})
      : context(plt, {}, propList, true) {}
  explicit context(const std::vector<device> &deviceList, const property_list &propList = {})
      : context(deviceList, {}, propList, true) {}

  template <int = 0>
  explicit context(async_handler asyncHandler, const property_list &propList = {})
      : context(device(), std::move(asyncHandler), propList, true) {}
  template <int = 0>
  explicit context(const device &dev, async_handler asyncHandler,
                   const property_list &propList = {})
      : context(dev, std::move(asyncHandler), propList, true) {}
  template <int = 0>
  explicit context(const platform &plt, async_handler asyncHandler,
                   const property_list &propList = {})
      : context(plt, std::move(asyncHandler), propList, true) {}
  template <int = 0>
  explicit context(const std::vector<device> &deviceList, async_handler asyncHandler,
                   const property_list &propList = {})
      : context(deviceList, std::move(asyncHandler), propList, true) {}

  // With `UseCUDAPrimaryContext` false, a CUDA context is this object's own and not the one that
  // the process shares. Other backends ignore it.
  SPOKE_API context(const detail::context_devices &devices, async_handler asyncHandler,
                    const property_list &propList, detail::strict_bool UseCUDAPrimaryContext);
  context(const detail::context_devices &devices, detail::strict_bool UseCUDAPrimaryContext)
      : context(devices, {}, {}, UseCUDAPrimaryContext) {}
  context(const detail::context_devices &devices, const property_list &propList,
          detail::strict_bool UseCUDAPrimaryContext)
      : context(devices, {}, propList, UseCUDAPrimaryContext) {}
  template <int = 0>
  context(const detail::context_devices &devices, async_handler asyncHandler,
          detail::strict_bool UseCUDAPrimaryContext)
      : context(devices, std::move(asyncHandler), {}, UseCUDAPrimaryContext) {}

  explicit context(detail::strict_bool UseCUDAPrimaryContext)
      : context(device(), {}, {}, UseCUDAPrimaryContext) {}
  context(const property_list &propList, detail::strict_bool UseCUDAPrimaryContext)
      : context(device(), {}, propList, UseCUDAPrimaryContext) {}
  template <int = 0>
  context(async_handler asyncHandler, detail::strict_bool UseCUDAPrimaryContext)
      : context(device(), std::move(asyncHandler), {}, UseCUDAPrimaryContext) {}
  template <int = 0>
  context(async_handler asyncHandler, const property_list &propList,
          detail::strict_bool UseCUDAPrimaryContext)
      : context(device(), std::move(asyncHandler), propList, UseCUDAPrimaryContext) {}

  SPOKE_API backend get_backend() const noexcept;
  SPOKE_API platform get_platform() const;
  SPOKE_RETURNS_CONTAINER std::vector<device> get_devices() const {
    return info::context::devices::query(*this).to_vector();
  }
  SPOKE_DEPRECATED("use get_backend") bool is_host() const {
    return get_backend() == backend::host;
  }

  template <typename Param> SPOKE_RETURNS_CONTAINER typename Param::return_type get_info() const {
    return detail::ask<Param>(*this);
  }
  template <typename Param>
  SPOKE_RETURNS_CONTAINER typename Param::return_type get_backend_info() const {
    return detail::ask<Param>(*this);
  }

  template <typename Property> bool has_property() const noexcept {
    return properties().has_property<Property>();
  }
  template <typename Property> Property get_property() const {
    return properties().get_property<Property>();
  }

private:
  friend struct detail::object_access;
  explicit context(std::shared_ptr<detail::context_impl> impl) noexcept
      : shared_object(std::move(impl)) {}

  SPOKE_API const property_list &properties() const noexcept;
};

} // namespace sycl

template <> struct std::hash<sycl::context> : sycl::detail::hash_by_impl<sycl::context> {};
