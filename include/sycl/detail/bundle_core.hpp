// Kernel bundles with their state erased: what the templates ask of the runtime.
#pragma once

#include <sycl/kernel.hpp>

#include <cstddef>
#include <memory>
#include <vector>

namespace sycl::detail {

struct device_image_impl;
struct kernel_bundle_impl;

using image_pointer = std::shared_ptr<device_image_impl>;
using bundle_pointer = std::shared_ptr<kernel_bundle_impl>;

/// The image's kernels on `dev`, or on any device if it is null.
SPOKE_API bool image_has_kernel(const device_image_impl &image, const kernel_id &id,
                                const device *dev) noexcept;

/// All that a bundle can do in any state.
class SPOKE_VISIBLE bundle_base {
public:
  SPOKE_API bool empty() const noexcept;
  SPOKE_API backend get_backend() const noexcept;
  SPOKE_API context get_context() const noexcept;
  SPOKE_RETURNS_CONTAINER std::vector<device> get_devices() const noexcept {
    return list_devices().to_vector();
  }
  SPOKE_RETURNS_CONTAINER std::vector<kernel_id> get_kernel_ids() const {
    return list_kernel_ids().to_vector();
  }
  SPOKE_API bool contains_specialization_constants() const noexcept;
  bool native_specialization_constant() const noexcept { return false; }

protected:
  explicit bundle_base(bundle_pointer impl) noexcept : impl_(std::move(impl)) {}

  SPOKE_API bool holds(const kernel_id &id, const device *dev) const noexcept;
  SPOKE_API kernel kernel_of(const kernel_id &id) const;
  SPOKE_API list_view<image_pointer> images() const noexcept;
  SPOKE_API shared_list<device> list_devices() const;
  SPOKE_API shared_list<kernel_id> list_kernel_ids() const;

  SPOKE_API bool uses_constant(const void *variable) const noexcept;
  SPOKE_API void set_constant(const void *variable, const void *value, std::size_t bytes);
  SPOKE_API const void *get_constant(const void *variable) const noexcept;

  bundle_pointer impl_;

  friend const bundle_pointer &bundle_impl_of(const bundle_base &bundle) noexcept {
    return bundle.impl_;
  }
};

/// Bundles are equal when they have the same context, devices and images.
SPOKE_API bool equal_bundles(const bundle_base &a, const bundle_base &b) noexcept;
SPOKE_API std::size_t hash_bundle(const bundle_base &bundle) noexcept;

/// Without `ids`, every kernel that one of the devices can run.
SPOKE_API bool has_bundle(bundle_state state, const context &ctxt, list_view<device> devs,
                          const list_view<kernel_id> *ids);
SPOKE_API bundle_pointer get_bundle(bundle_state state, const context &ctxt, list_view<device> devs,
                                    const list_view<kernel_id> *ids);
SPOKE_API bundle_pointer select_bundle(bundle_state state, const context &ctxt,
                                       list_view<device> devs, void *selector,
                                       bool (*select)(void *, const image_pointer &));

SPOKE_API bundle_pointer join_bundles(list_view<bundle_pointer> bundles);

} // namespace sycl::detail
