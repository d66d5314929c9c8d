#include "probe.hpp"
#include "reports.hpp"

#include <runtime/platform/discovery.hpp>

#include <filesystem>
#include <iostream>

namespace spoke::info {
namespace {

/// For a backend with no device. A driver that starts and fails has its remedy in its own message.
std::string advice_for(sycl::backend which, const sycl::detail::discovered_backend &found) {
  const bool is_cuda = which == sycl::backend::cuda, is_opencl = which == sycl::backend::opencl;
  const auto mentions = [&](const char *text) {
    return found.failure.find(text) != std::string::npos;
  };
  if (found.excluded || mentions("ONEAPI_DEVICE_SELECTOR"))
    return "Change or unset that variable to use this backend.";
  if (!found.loaded && is_opencl && mentions("libOpenCL"))
    return "Install the OpenCL loader: Debian's ocl-icd-libopencl1.";
  if (!found.loaded && !std::filesystem::exists(found.path) && (is_cuda || is_opencl))
    return std::string("This Spoke has no such plugin. Build it with -DSYCL_BUILD_PI_") +
           (is_cuda ? "CUDA" : "OPENCL") + "=ON.";
  if (!found.loaded) return "Install Spoke again, and check SPOKE_PLUGIN_PATH if it is set.";
  if (is_cuda && mentions("not installed"))
    return "If this machine has an NVIDIA GPU, install its driver, 525 or later. No toolkit is "
           "needed.";
  if (is_cuda) return "Follow the message above, and see whether nvidia-smi lists the GPU.";
  if (is_opencl)
    return "Install your device's OpenCL driver, or pocl-opencl-icd for the CPU. Its .icd file "
           "must be in /etc/OpenCL/vendors, or where OCL_ICD_VENDORS says.";
  return "Correct the setting that the message above names.";
}

} // namespace

json examine_backends() {
  json report = describe_backends();
  std::string failure;
  auto backend = report["backends"].begin();
  for (const sycl::backend which : sycl::detail::all_backends) {
    const sycl::detail::discovered_backend &found = sycl::detail::discover(which);
    if (found.devices.empty()) (*backend)["advice"] = advice_for(which, found);
    auto device = (*backend++)["devices"].begin();
    for (const sycl::detail::device_impl &each : found.devices) {
      json &outcome = (*device++)["kernel_failure"] = "";
      try {
        probe(each.object());
      } catch (const std::exception &error) {
        outcome = error.what();
        failure = "a kernel failed on " + selector_of(each.object());
      }
    }
  }
  if (!failure.empty()) report["error"] = failure;
  return report;
}

void print_examination(const json &report) {
  for (const json &backend : report["backends"]) {
    const std::string plugin = backend["plugin"];
    std::cout << text_of(backend["name"]) << ":\n  tried: " << (plugin.empty() ? "nothing" : plugin)
              << '\n';
    for (const json &device : backend["devices"]) {
      const std::string failure = device["kernel_failure"];
      std::cout << "  [" << device["index"] << "] " << text_of(device["name"]) << ": "
                << (failure.empty() ? "a kernel ran" : "a kernel failed: " + failure) << '\n';
    }
    for (const json &unused : backend["unused"])
      std::cout << "  not used: " << text_of(unused["name"]) << ": " << text_of(unused["reason"])
                << '\n';
    if (backend.contains("advice"))
      std::cout << "  failed: " << text_of(backend["failure"])
                << "\n  to do: " << text_of(backend["advice"]) << '\n';
  }
}

} // namespace spoke::info
