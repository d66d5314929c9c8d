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
class SPOKE_API bundle_base {
public:
  bool empty() const noexcept;
  backend get_backend() const noexcept;
  context get_context() const noexcept;
  std::vector<device> get_devices() const noexcept;
  std::vector<kernel_id> get_kernel_ids() const;
  bool contains_specialization_constants() const noexcept;
  bool native_specialization_constant() const noexcept { return false; }

protected:
  explicit bundle_base(bundle_pointer impl) noexcept : impl_(std::move(impl)) {}

  bool holds(const kernel_id &id, const device *dev) const noexcept;
  kernel kernel_of(const kernel_id &id) const;
  const std::vector<image_pointer> &images() const noexcept;

  bool uses_constant(const void *variable) const noexcept;
  void set_constant(const void *variable, const void *value, std::size_t bytes);
  const void *get_constant(const void *variable) const noexcept;

  bundle_pointer impl_;

  friend const bundle_pointer &bundle_impl_of(const bundle_base &bundle) noexcept {
    return bundle.impl_;
  }
};

/// Bundles are equal when they have the same context, devices and images.
SPOKE_API bool equal_bundles(const bundle_base &a, const bundle_base &b) noexcept;
SPOKE_API std::size_t hash_bundle(const bundle_base &bundle) noexcept;

/// Without `ids`, every kernel that one of the devices can run.
SPOKE_API bool has_bundle(bundle_state state, const context &ctxt, const std::vector<device> &devs,
                          const std::vector<kernel_id> *ids);
SPOKE_API bundle_pointer get_bundle(bundle_state state, const context &ctxt,
                                    const std::vector<device> &devs,
                                    const std::vector<kernel_id> *ids);
SPOKE_API bundle_pointer select_bundle(bundle_state state, const context &ctxt,
                                       const std::vector<device> &devs, void *selector,
                                       bool (*select)(void *, const image_pointer &));

SPOKE_API bundle_pointer join_bundles(const std::vector<bundle_pointer> &bundles);

} // namespace sycl::detail
