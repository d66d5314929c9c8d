#include "reports.hpp"

#include <runtime/platform/discovery.hpp>
#include <sycl/platform.hpp>

#include <iostream>

namespace spoke::info {
namespace {

namespace query = sycl::info::device;
using sycl::detail::name_of;

json describe(const sycl::detail::device_impl &self, bool is_default) {
  const sycl::device &device = self.object();
  json aspects = json::array();
  for (const sycl::aspect which : device.get_info<query::aspects>())
    aspects.push_back(name_of(which));
  return {{"index", self.index()},
          {"name", device.get_info<query::name>()},
          {"default", is_default},
          {"driver", device.get_info<query::driver_version>()},
          {"compute_units", device.get_info<query::max_compute_units>()},
          {"memory_bytes", device.get_info<query::global_mem_size>()},
          {"properties",
           {{"type", device.is_gpu()   ? "gpu"
                     : device.is_cpu() ? "cpu"
                                       : "accelerator"},
            {"platform", device.get_platform().get_info<sycl::info::platform::name>()},
            {"vendor", device.get_info<query::vendor>()},
            {"version", device.get_info<query::version>()},
            {"max_allocation_bytes", device.get_info<query::max_mem_alloc_size>()},
            {"local_memory_bytes", device.get_info<query::local_mem_size>()},
            {"max_work_group_size", device.get_info<query::max_work_group_size>()},
            {"sub_group_sizes", device.get_info<query::sub_group_sizes>()},
            {"aspects", aspects}}}};
}

void print_device(const json &device, bool is_verbose) {
  std::cout << (device["default"] ? "* [" : "  [") << device["index"] << "] "
            << text_of(device["name"]) << ", " << device["compute_units"] << " compute units, "
            << (device["memory_bytes"].get<std::uint64_t>() >> 20) << " MiB, driver "
            << text_of(device["driver"]) << '\n';
  if (is_verbose)
    for (const auto &property : device["properties"].items())
      std::cout << "      " << property.key() << ": " << text_of(property.value()) << '\n';
}

} // namespace

std::string text_of(const json &value) {
  if (!value.is_array()) return value.is_string() ? value.get<std::string>() : value.dump();
  std::string text;
  for (const json &each : value) text += (text.empty() ? "" : ", ") + text_of(each);
  return text;
}

std::string selector_of(const sycl::device &device) {
  return std::string(name_of(device.get_backend())) + ':' +
         std::to_string(sycl::detail::impl_of(device)->index());
}

json describe_backends() {
  json report{{"backends", json::array()}};
  std::optional<sycl::device> chosen;
  try {
    chosen.emplace();
  } catch (const sycl::exception &error) {
    report["error"] = error.what();
  }

  for (const sycl::backend which : sycl::detail::all_backends) {
    const sycl::detail::discovered_backend &found = sycl::detail::discover(which);
    json backend{{"name", name_of(which)},
                 {"plugin", found.path},
                 {"failure", found.failure},
                 {"devices", json::array()},
                 {"unused", json::array()}};
    for (const sycl::detail::device_impl &each : found.devices)
      backend["devices"].push_back(describe(each, each.object() == chosen));
    for (const auto &hidden : found.hidden)
      backend["unused"].push_back({{"name", hidden.name}, {"reason", hidden.reason}});
    report["backends"].push_back(std::move(backend));
  }
  return report;
}

void print_backends(const json &report, bool is_verbose) {
  std::string chosen;
  for (const json &backend : report["backends"]) {
    const std::string name = backend["name"];
    std::cout << name << ':'
              << (backend["devices"].empty() ? " no device: " + text_of(backend["failure"]) : "")
              << '\n';
    for (const json &device : backend["devices"]) {
      print_device(device, is_verbose);
      if (device["default"]) chosen = "default: " + text_of(device["name"]) + " (" + name + ")\n";
    }
    for (const json &unused : backend["unused"])
      std::cout << "  not used: " << text_of(unused["name"]) << ": " << text_of(unused["reason"])
                << '\n';
  }
  std::cout << chosen;
}

} // namespace spoke::info
