// Kernel bundles: sets of kernels that are built together, for some devices of a context.
#pragma once

#include <sycl/context.hpp>
#include <sycl/detail/bundle_core.hpp>
#include <sycl/detail/shared_object.hpp>
#include <sycl/kernel.hpp>
#include <sycl/property_list.hpp>
#include <sycl/specialization_constant.hpp>

#include <memory>
#include <type_traits>
#include <vector>

namespace sycl {

template <bundle_state State>
class device_image : public detail::shared_object<device_image<State>, detail::device_image_impl> {
public:
  device_image() = delete;

  bool has_kernel(const kernel_id &kernelId) const noexcept {
    return detail::image_has_kernel(*this->impl_, kernelId, nullptr);
  }
  bool has_kernel(const kernel_id &kernelId, const device &dev) const noexcept {
    return detail::image_has_kernel(*this->impl_, kernelId, &dev);
  }

private:
  friend struct detail::object_access;
  explicit device_image(detail::image_pointer impl) noexcept
      : device_image::shared_object(std::move(impl)) {}
};

template <bundle_state State> class kernel_bundle : public detail::bundle_base {
  template <bundle_state Actual, bundle_state Needed>
  using if_state = std::enable_if_t<Actual == Needed, int>;

public:
  using device_image_iterator = const device_image<State> *;

  kernel_bundle() = delete;

  bool has_kernel(const kernel_id &kernelId) const noexcept { return holds(kernelId, nullptr); }
  bool has_kernel(const kernel_id &kernelId, const device &dev) const noexcept {
    return holds(kernelId, &dev);
  }
  template <typename KernelName> bool has_kernel() const noexcept {
    return has_kernel(get_kernel_id<KernelName>());
  }
  template <typename KernelName> bool has_kernel(const device &dev) const noexcept {
    return has_kernel(get_kernel_id<KernelName>(), dev);
  }

  template <bundle_state S = State, if_state<S, bundle_state::executable> = 0>
  kernel get_kernel(const kernel_id &kernelId) const {
    return kernel_of(kernelId);
  }
  template <typename KernelName, bundle_state S = State, if_state<S, bundle_state::executable> = 0>
  kernel get_kernel() const {
    return kernel_of(get_kernel_id<KernelName>());
  }

  template <auto &SpecName> bool has_specialization_constant() const noexcept {
    return uses_constant(&SpecName);
  }
  template <auto &SpecName, bundle_state S = State, if_state<S, bundle_state::input> = 0>
  void set_specialization_constant(detail::specialization_value_t<SpecName> value) {
    set_constant(&SpecName, std::addressof(value), sizeof(value));
  }
  template <auto &SpecName>
  detail::specialization_value_t<SpecName> get_specialization_constant() const {
    return detail::read_constant<detail::specialization_value_t<SpecName>>(get_constant(&SpecName));
  }

  // The library's own list serves, since an image in any state is nothing but its pointer.
  device_image_iterator begin() const {
    static_assert(std::is_standard_layout_v<device_image<State>> &&
                  sizeof(device_image<State>) == sizeof(detail::image_pointer));
    return reinterpret_cast<device_image_iterator>(images().begin());
  }
  device_image_iterator end() const { return begin() + images().size(); }

  friend bool operator==(const kernel_bundle &a, const kernel_bundle &b) noexcept {
    return detail::equal_bundles(a, b);
  }
  friend bool operator!=(const kernel_bundle &a, const kernel_bundle &b) noexcept {
    return !(a == b);
  }

private:
  friend struct detail::object_access;
  explicit kernel_bundle(detail::bundle_pointer impl) noexcept : bundle_base(std::move(impl)) {}
};

namespace detail {
template <typename Selector, bundle_state State>
using if_image_selector =
    std::enable_if_t<std::is_invocable_r_v<bool, Selector &, const device_image<State> &>, int>;
} // namespace detail

template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context &ctxt, const std::vector<device> &devs) {
  return detail::from_impl<kernel_bundle<State>>(detail::get_bundle(State, ctxt, devs, nullptr));
}
template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context &ctxt, const std::vector<device> &devs,
                                       const std::vector<kernel_id> &kernelIds) {
  const detail::list_view<kernel_id> ids = kernelIds;
  return detail::from_impl<kernel_bundle<State>>(detail::get_bundle(State, ctxt, devs, &ids));
}
template <bundle_state State, typename Selector, detail::if_image_selector<Selector, State> = 0>
kernel_bundle<State> get_kernel_bundle(const context &ctxt, const std::vector<device> &devs,
                                       Selector selector) {
  const auto select = [](void *erased, const detail::image_pointer &impl) -> bool {
    const auto image = detail::from_impl<device_image<State>>(impl);
    return (*static_cast<Selector *>(erased))(image);
  };
  return detail::from_impl<kernel_bundle<State>>(
      detail::select_bundle(State, ctxt, devs, std::addressof(selector), select));
}
template <typename KernelName, bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context &ctxt, const std::vector<device> &devs) {
  return get_kernel_bundle<State>(ctxt, devs, {get_kernel_id<KernelName>()});
}

template <bundle_state State> kernel_bundle<State> get_kernel_bundle(const context &ctxt) {
  return get_kernel_bundle<State>(ctxt, ctxt.get_devices());
}
template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context &ctxt,
                                       const std::vector<kernel_id> &kernelIds) {
  return get_kernel_bundle<State>(ctxt, ctxt.get_devices(), kernelIds);
}
template <bundle_state State, typename Selector, detail::if_image_selector<Selector, State> = 0>
kernel_bundle<State> get_kernel_bundle(const context &ctxt, Selector selector) {
  return get_kernel_bundle<State>(ctxt, ctxt.get_devices(), std::move(selector));
}
template <typename KernelName, bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context &ctxt) {
  return get_kernel_bundle<KernelName, State>(ctxt, ctxt.get_devices());
}

template <bundle_state State>
bool has_kernel_bundle(const context &ctxt, const std::vector<device> &devs) {
  return detail::has_bundle(State, ctxt, devs, nullptr);
}
template <bundle_state State>
bool has_kernel_bundle(const context &ctxt, const std::vector<device> &devs,
                       const std::vector<kernel_id> &kernelIds) {
  const detail::list_view<kernel_id> ids = kernelIds;
  return detail::has_bundle(State, ctxt, devs, &ids);
}
template <typename KernelName, bundle_state State>
bool has_kernel_bundle(const context &ctxt, const std::vector<device> &devs) {
  return has_kernel_bundle<State>(ctxt, devs, {get_kernel_id<KernelName>()});
}

template <bundle_state State> bool has_kernel_bundle(const context &ctxt) {
  return has_kernel_bundle<State>(ctxt, ctxt.get_devices());
}
template <bundle_state State>
bool has_kernel_bundle(const context &ctxt, const std::vector<kernel_id> &kernelIds) {
  return has_kernel_bundle<State>(ctxt, ctxt.get_devices(), kernelIds);
}
template <typename KernelName, bundle_state State> bool has_kernel_bundle(const context &ctxt) {
  return has_kernel_bundle<KernelName, State>(ctxt, ctxt.get_devices());
}

template <bundle_state State>
kernel_bundle<State> join(const std::vector<kernel_bundle<State>> &bundles) {
  std::vector<detail::bundle_pointer> impls;
  impls.reserve(bundles.size());
  for (const auto &bundle : bundles) impls.push_back(bundle_impl_of(bundle));
  return detail::from_impl<kernel_bundle<State>>(detail::join_bundles(impls));
}

namespace detail {
using input_bundle = kernel_bundle<bundle_state::input>;
using object_bundle = kernel_bundle<bundle_state::object>;
using executable_bundle = kernel_bundle<bundle_state::executable>;

SPOKE_API object_bundle compile_for(const input_bundle &input, list_view<device> devs,
                                    const property_list &properties);
SPOKE_API executable_bundle link_for(list_view<object_bundle> objects, list_view<device> devs,
                                     const property_list &properties);
SPOKE_API executable_bundle build_for(const input_bundle &input, list_view<device> devs,
                                      const property_list &properties);
SPOKE_API shared_list<device> common_devices(list_view<object_bundle> objects);
} // namespace detail

SPOKE_API detail::object_bundle compile(const detail::input_bundle &inputBundle,
                                        const property_list &propList = {});
inline detail::object_bundle compile(const detail::input_bundle &inputBundle,
                                     const std::vector<device> &devs,
                                     const property_list &propList = {}) {
  return detail::compile_for(inputBundle, devs, propList);
}

SPOKE_API detail::executable_bundle link(const detail::object_bundle &objectBundle,
                                         const property_list &propList = {});
inline detail::executable_bundle link(const detail::object_bundle &objectBundle,
                                      const std::vector<device> &devs,
                                      const property_list &propList = {}) {
  return detail::link_for({&objectBundle, 1}, devs, propList);
}
inline detail::executable_bundle link(const std::vector<detail::object_bundle> &objectBundles,
                                      const property_list &propList = {}) {
  return detail::link_for(objectBundles, detail::common_devices(objectBundles), propList);
}
inline detail::executable_bundle link(const std::vector<detail::object_bundle> &objectBundles,
                                      const std::vector<device> &devs,
                                      const property_list &propList = {}) {
  return detail::link_for(objectBundles, devs, propList);
}

SPOKE_API detail::executable_bundle build(const detail::input_bundle &inputBundle,
                                          const property_list &propList = {});
inline detail::executable_bundle build(const detail::input_bundle &inputBundle,
                                       const std::vector<device> &devs,
                                       const property_list &propList = {}) {
  return detail::build_for(inputBundle, devs, propList);
}

} // namespace sycl

template <sycl::bundle_state State>
struct std::hash<sycl::device_image<State>>
    : sycl::detail::hash_by_impl<sycl::device_image<State>> {};

template <sycl::bundle_state State> struct std::hash<sycl::kernel_bundle<State>> {
  std::size_t operator()(const sycl::kernel_bundle<State> &bundle) const noexcept {
    return sycl::detail::hash_bundle(bundle);
  }
};
