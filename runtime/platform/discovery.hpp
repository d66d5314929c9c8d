// Discovery: each backend's platforms and devices, or why it has none.
#pragma once

#include <runtime/platform/device_impl.hpp>

#include <array>
#include <deque>
#include <memory>
#include <string>
#include <vector>

namespace sycl::detail {

/// In the order in which devices are listed.
inline constexpr std::array all_backends = {backend::cuda, backend::opencl, backend::host};

/// What discovery found. It never changes afterwards, and lives for ever.
struct discovered_backend {
  bool excluded = false; ///< by the environment, so that its plugin was not tried
  std::string path;      ///< of the plugin
  std::unique_ptr<plugin> loaded;
  std::string failure; ///< why it has no device; empty if it has one

  std::deque<platform_impl> platforms;
  std::deque<device_impl> devices;

  /// A device that the driver has and programs do not see.
  struct hidden_device {
    pi_device handle;
    std::string name, reason;
    bool usable; ///< it is only the environment that hides it
  };
  std::vector<hidden_device> hidden;
};

/// Loads the backend's plugin on first use. Throws only if a setting in the environment is invalid.
discovered_backend &discover(backend which);

/// Throws errc::runtime if SYCL_BE names a backend that has no device.
std::vector<device_impl *> all_devices();

/// A line for each backend, with its devices or why it has none.
std::string describe_backends();

} // namespace sycl::detail
