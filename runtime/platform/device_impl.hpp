// Devices and platforms, which discovery and partitions make, and which live for ever.
#pragma once

#include <runtime/plugin/plugin.hpp>
#include <sycl/device.hpp>
#include <sycl/platform.hpp>

#include <map>
#include <memory>
#include <string>
#include <vector>

namespace sycl::detail {

class device_impl {
public:
  device_impl(platform_impl &platform, pi_device handle, const pi_device_info &info, unsigned index,
              device_impl *parent = nullptr);
  device_impl(const device_impl &) = delete;

  const plugin &get_plugin() const noexcept { return plugin_; }
  platform_impl &get_platform() const noexcept { return platform_; }
  pi_device handle() const noexcept { return handle_; }
  const pi_device_info &info() const noexcept { return info_; }

  /// Copying it costs no atomic operation.
  const device &object() const noexcept { return object_; }

  bool has(pi_feature feature) const noexcept { return (info_.features & feature) != 0; }
  bool has(aspect which) const noexcept;

  /// Its place among its backend's usable devices, as ONEAPI_DEVICE_SELECTOR counts them.
  unsigned index() const noexcept { return index_; }

  /// Null for a root device.
  device_impl *parent() const noexcept { return parent_; }
  /// Whether it is one of them, or a sub-device of one at any depth.
  bool is_within(const std::vector<device_impl *> &devices) const noexcept;
  /// Its direct sub-device with this handle.
  device_impl &part(pi_device handle);

  /// For messages, such as "NVIDIA T4 (sm_75)".
  std::string description() const;

private:
  const plugin &plugin_;
  platform_impl &platform_;
  pi_device handle_;
  const pi_device_info &info_;
  unsigned index_;
  device_impl *parent_;
  device object_;
};

class platform_impl {
public:
  explicit platform_impl(const plugin &owner);
  platform_impl(const platform_impl &) = delete;

  const plugin &get_plugin() const noexcept { return plugin_; }
  const platform &object() const noexcept { return object_; }

  /// Never empty once discovery has ended.
  const std::vector<device_impl *> &devices() const noexcept { return devices_; }
  void add(device_impl &member) { devices_.push_back(&member); }

  /// Holds all of the platform's devices. Made on first use.
  const std::shared_ptr<context_impl> &default_context();
  /// For a queue on `member` that names no context.
  const std::shared_ptr<context_impl> &default_context(device_impl &member);

private:
  const plugin &plugin_;
  std::vector<device_impl *> devices_;
  platform object_;
  ranked_mutex<lock_rank::loading> default_context_mutex_;
  std::shared_ptr<context_impl> default_context_;
  std::map<const device_impl *, std::shared_ptr<context_impl>> contexts_of_parts_;
};

/// The sub-device with this handle, if one has been made.
device_impl *find_sub_device(pi_device handle) noexcept;

const char *name_of(aspect which) noexcept;

std::vector<device> objects_of(const std::vector<device_impl *> &devices);

/// Drops repeats, and keeps the order.
std::vector<device_impl *> impls_of(list_view<device> devices);

} // namespace sycl::detail
