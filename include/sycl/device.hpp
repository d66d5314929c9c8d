// A device on which kernels run.
#pragma once

#include <sycl/aspect.hpp>
#include <sycl/backend.hpp>
#include <sycl/detail/shared_object.hpp>
#include <sycl/device_info.hpp>
#include <sycl/device_selector.hpp>
#include <sycl/id.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

#define SYCL_EXT_ONEAPI_PEER_ACCESS 1

namespace sycl {

class platform;

namespace detail {
class device_impl;
} // namespace detail

namespace ext::oneapi {
enum class peer_access { access_supported, atomics_supported };
namespace experimental {
enum class architecture : std::uint64_t;
enum class arch_category : std::uint32_t;
} // namespace experimental
} // namespace ext::oneapi

class SPOKE_VISIBLE device : public detail::shared_object<device, detail::device_impl> {
  template <info::partition_property A, info::partition_property B>
  using if_same = std::enable_if_t<A == B, std::vector<device>>;

public:
  SPOKE_API device();

  template <typename DeviceSelector, detail::if_device_selector<DeviceSelector> = 0>
  explicit device(const DeviceSelector &deviceSelector) : device(select_with(deviceSelector)) {}

  SPOKE_API backend get_backend() const noexcept;
  SPOKE_API platform get_platform() const;

  bool is_cpu() const { return has(aspect::cpu); }
  bool is_gpu() const { return has(aspect::gpu); }
  bool is_accelerator() const { return has(aspect::accelerator); }
  SPOKE_DEPRECATED("use get_backend") bool is_host() const {
    return get_backend() == backend::host;
  }

  template <typename Param> SPOKE_RETURNS_CONTAINER typename Param::return_type get_info() const {
    return detail::ask<Param>(*this);
  }
  /// SYCL 1.2.1's max_work_item_sizes was not a template.
  template <template <int> class Param> id<3> get_info() const {
    return id<3>(Param<3>::query(*this));
  }
  template <typename Param>
  SPOKE_RETURNS_CONTAINER typename Param::return_type get_backend_info() const {
    return detail::ask<Param>(*this);
  }

  SPOKE_API bool has(aspect asp) const;
  SPOKE_DEPRECATED("use has") bool has_extension(const std::string &extension) const {
    return lists_extension(extension.c_str());
  }

  template <info::partition_property Prop>
  SPOKE_RETURNS_CONTAINER if_same<Prop, info::partition_property::partition_equally>
  create_sub_devices(std::size_t count) const {
    return partition(Prop, {&count, 1}).to_vector();
  }
  template <info::partition_property Prop>
  SPOKE_RETURNS_CONTAINER if_same<Prop, info::partition_property::partition_by_counts>
  create_sub_devices(const std::vector<std::size_t> &counts) const {
    return partition(Prop, counts).to_vector();
  }
  template <info::partition_property Prop>
  SPOKE_RETURNS_CONTAINER if_same<Prop, info::partition_property::partition_by_affinity_domain>
  create_sub_devices(info::partition_affinity_domain domain) const {
    const auto number = static_cast<std::size_t>(domain);
    return partition(Prop, {&number, 1}).to_vector();
  }

  SPOKE_RETURNS_CONTAINER static std::vector<device>
  get_devices(info::device_type type = info::device_type::all) {
    return list_devices(type).to_vector();
  }

  SPOKE_API bool ext_oneapi_can_access_peer(
      const device &peer,
      ext::oneapi::peer_access value = ext::oneapi::peer_access::access_supported) const;
  /// Lets this device's kernels reach the peer's USM, within the platform's default context.
  SPOKE_API void ext_oneapi_enable_peer_access(const device &peer) const;
  SPOKE_API void ext_oneapi_disable_peer_access(const device &peer) const;

  SPOKE_API bool ext_oneapi_architecture_is(ext::oneapi::experimental::architecture arch) const;
  SPOKE_API bool
  ext_oneapi_architecture_is(ext::oneapi::experimental::arch_category category) const;

private:
  friend struct detail::object_access;
  explicit device(std::shared_ptr<detail::device_impl> impl) noexcept
      : shared_object(std::move(impl)) {}

  template <typename Selector> static device select_with(const Selector &selector) {
    if constexpr (std::is_same_v<Selector, int(const device &)>)
      return select(selector);
    else {
      const auto score = [&selector](const device &dev) -> int { return selector(dev); };
      return select(&score, [](const void *erased, const device &dev) {
        return (*static_cast<decltype(&score)>(erased))(dev);
      });
    }
  }
  SPOKE_API static device select(int (&score)(const device &));
  SPOKE_API static device select(const void *selector, int (*score)(const void *, const device &));

  SPOKE_API bool lists_extension(const char *extension) const;
  SPOKE_API static detail::shared_list<device> list_devices(info::device_type type);
  SPOKE_API detail::shared_list<device> partition(info::partition_property kind,
                                                  detail::list_view<std::size_t> numbers) const;
};

} // namespace sycl

template <> struct std::hash<sycl::device> : sycl::detail::hash_by_impl<sycl::device> {};
