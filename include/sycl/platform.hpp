// A platform: the devices of one driver, which may share a context.
#pragma once

#include <sycl/backend.hpp>
#include <sycl/detail/descriptor.hpp>
#include <sycl/detail/shared_object.hpp>
#include <sycl/device.hpp>

#include <string>
#include <vector>

#define SYCL_KHR_DEFAULT_CONTEXT 1
#define SYCL_EXT_ONEAPI_DEFAULT_CONTEXT 1

namespace sycl {

class context;

namespace detail {
class context_impl;
class platform_impl;
} // namespace detail

namespace info::platform {
SPOKE_DESCRIPTOR(name, std::string, const sycl::platform &)
SPOKE_DESCRIPTOR(vendor, std::string, const sycl::platform &)
SPOKE_DESCRIPTOR(version, std::string, const sycl::platform &)
SPOKE_DESCRIPTOR(profile, std::string, const sycl::platform &)
SPOKE_DESCRIPTOR(extensions, std::vector<std::string>, const sycl::platform &)
} // namespace info::platform

class SPOKE_VISIBLE platform : public detail::shared_object<platform, detail::platform_impl> {
public:
  SPOKE_API platform();

  template <typename DeviceSelector, detail::if_device_selector<DeviceSelector> = 0>
  explicit platform(const DeviceSelector &deviceSelector)
      : platform(device(deviceSelector).get_platform()) {}

  SPOKE_API backend get_backend() const noexcept;
  SPOKE_RETURNS_CONTAINER std::vector<device>
  get_devices(info::device_type type = info::device_type::all) const {
    return list_devices(type).to_vector();
  }

  template <typename Param> SPOKE_RETURNS_CONTAINER typename Param::return_type get_info() const {
    return detail::ask<Param>(*this);
  }
  template <typename Param>
  SPOKE_RETURNS_CONTAINER typename Param::return_type get_backend_info() const {
    return detail::ask<Param>(*this);
  }

  SPOKE_API bool has(aspect asp) const;
  SPOKE_DEPRECATED("use has") bool has_extension(const std::string &extension) const {
    return lists_extension(extension.c_str());
  }
  SPOKE_DEPRECATED("use get_backend") bool is_host() const {
    return get_backend() == backend::host;
  }

  SPOKE_RETURNS_CONTAINER static std::vector<platform> get_platforms() {
    return list_platforms().to_vector();
  }

  SPOKE_API context khr_get_default_context() const;
  SPOKE_API context ext_oneapi_get_default_context() const;

private:
  friend struct detail::object_access;
  explicit platform(std::shared_ptr<detail::platform_impl> impl) noexcept
      : shared_object(std::move(impl)) {}

  SPOKE_API detail::shared_list<device> list_devices(info::device_type type) const;
  SPOKE_API bool lists_extension(const char *extension) const;
  SPOKE_API static detail::shared_list<platform> list_platforms();
};

} // namespace sycl

template <> struct std::hash<sycl::platform> : sycl::detail::hash_by_impl<sycl::platform> {};
