// What stands behind sycl::kernel and sycl::kernel_bundle.
#pragma once

#include <runtime/kernel/device_kernel.hpp>
#include <sycl/kernel_bundle.hpp>

#include <map>
#include <memory>
#include <string>
#include <vector>

namespace sycl::detail {

/// A counted reference to a driver's own program or kernel.
class native_reference {
public:
  /// Takes over a reference that the caller owns.
  native_reference(const plugin &owner, pi_object_kind kind, pi_native handle) noexcept
      : plugin_(owner), kind_(kind), handle_(handle) {}
  native_reference(const native_reference &) = delete;
  ~native_reference() { plugin_.try_call<&pi_plugin::native_release>(kind_, handle_); }

  pi_native get() const noexcept { return handle_; }
  const plugin &owner() const noexcept { return plugin_; }

private:
  const plugin &plugin_;
  pi_object_kind kind_;
  pi_native handle_;
};

/// A kernel that the user made with the backend's own API.
struct native_kernel {
  std::shared_ptr<context_impl> context;
  owned<pi_kernel> handle;
};

/// A kernel as the user knows it. The application's own live for ever.
struct kernel_id_impl {
  std::string name;
  /// The entry points that share the user's name for the kernel; read them through records_of.
  std::vector<kernel_record *> records;
  std::shared_ptr<device_image_impl> image; ///< holds this kernel alone; null for a native one
  std::unique_ptr<native_kernel> native;

  bool runs_on(const device_impl &device) const;
};

/// One of the application's kernels, or else a native program with its kernels.
struct device_image_impl {
  std::vector<std::shared_ptr<kernel_id_impl>> kernels;
  std::unique_ptr<native_reference> program;
};

struct kernel_bundle_impl {
  std::shared_ptr<context_impl> context;
  std::vector<device_impl *> devices;
  std::vector<std::shared_ptr<device_image_impl>> images;
  specialization_values constants;

  /// One for each kernel that get_kernel has given out, so that its results compare equal.
  leaf_mutex kernels_mutex;
  std::map<const kernel_id_impl *, std::weak_ptr<kernel_impl>> kernels;

  bool contains(const kernel_id_impl &wanted) const noexcept;

  /// Whether a command group that uses this bundle may launch the kernel.
  bool contains(const device_kernel &wanted, const device_impl &device) const noexcept;
};

/// The devices without repeats. Throws errc::invalid if there is none, or one is not in `allowed`,
/// the devices of `owner`.
std::vector<device_impl *> checked_devices(list_view<device> devices,
                                           const std::vector<device_impl *> &allowed,
                                           const char *owner);

/// Compiles, links or builds native programs, and gives the result's image.
image_pointer build_native_image(const kernel_bundle_impl &target,
                                 const std::vector<pi_native> &programs, bundle_state state);

struct kernel_impl {
  std::shared_ptr<kernel_bundle_impl> bundle;
  std::shared_ptr<kernel_id_impl> id;

  /// For queue_launch_native; null for one of the application's kernels.
  pi_kernel native_handle() const noexcept {
    return id->native ? id->native->handle.get() : nullptr;
  }

  /// The application's kernel on a device. Throws as find_device_kernel does.
  const device_kernel &load(device_impl &device) const;
};

} // namespace sycl::detail
