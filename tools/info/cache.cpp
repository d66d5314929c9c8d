// Has the drivers build a program's kernels, as its first launches would, and so fills their
// caches.
#include "reports.hpp"

#include <plugins/opencl/cache_folder.hpp>
#include <runtime/kernel/loading.hpp>
#include <runtime/platform/discovery.hpp>

#include <iostream>

namespace spoke::info {
namespace {

using namespace sycl::detail;

class builder {
public:
  explicit builder(device_impl &device)
      : device_(device), context_(context_impl::create({&device})) {}

  void build(const image::container &contents) {
    std::map<const image::device_image *, owned<pi_module>> modules;
    const auto images = images_by_kernel(contents);
    for (std::size_t index = 0; index < images.size(); ++index) {
      const std::vector<image_candidate> forms =
          choose_images(contents.kernels[index], images[index], nullptr, device_).candidates;
      std::optional<std::string> failure;
      const auto loads = [&](const image_candidate &form) {
        try {
          owned<pi_module> &module = modules[form.image];
          if (!module)
            module = load_module(*form.image, nullptr, contents.source, *context_, device_);
          load_kernel(module.get(), form, nullptr, nullptr, device_);
          return true;
        } catch (const sycl::exception &error) {
          failure = failure.value_or(error.what());
          return false;
        }
      };
      if (std::ranges::any_of(forms, loads))
        ++built_;
      else if (failure)
        failures_[contents.kernels[index].display_name] = *failure;
      else
        ++unsuited_;
    }
  }

  json report() const {
    return {{"built", built_}, {"unsuited", unsuited_}, {"failed", failures_}};
  }

private:
  device_impl &device_;
  std::shared_ptr<context_impl> context_;
  unsigned built_ = 0, unsuited_ = 0;
  json failures_ = json::object();
};

std::string opencl_cache() {
  const std::string folder = opencl::private_cache_folder();
  if (folder.empty() || access(folder.c_str(), W_OK) != 0)
    throw std::runtime_error(
        "there is no cache to fill: '" + opencl::cache_folder().string() +
        "' must be a folder that you own and can write. XDG_CACHE_HOME names another place");
  return folder;
}

} // namespace

json fill_caches(const std::vector<std::string> &paths) {
  std::vector<image::container> containers;
  for (const std::string &path : paths)
    std::ranges::move(containers_in(path), std::back_inserter(containers));
  json report{{"devices", json::object()}};
  for (device_impl *device : all_devices()) {
    const sycl::backend backend = device->get_plugin().get_backend();
    if (backend == sycl::backend::host) continue;
    if (backend == sycl::backend::opencl) report["opencl_cache"] = opencl_cache();
    builder on_device(*device);
    for (const image::container &contents : containers) on_device.build(contents);
    const json &outcome = report["devices"][selector_of(device->object())] = on_device.report();
    if (!outcome["failed"].empty()) report["error"] = "a driver failed to build some kernels";
  }
  if (report["devices"].empty())
    report["error"] =
        "no device here builds kernels at run time; run this where the program will run";
  return report;
}

void print_filling(const json &report) {
  for (const auto &device : report["devices"].items()) {
    const json &outcome = device.value();
    std::cout << device.key() << ": " << outcome["built"] << " kernels are built";
    if (outcome["unsuited"] != 0)
      std::cout << ", and " << outcome["unsuited"] << " do not run there";
    std::cout << '\n';
    for (const auto &kernel : outcome["failed"].items())
      std::cout << "  " << kernel.key() << ": " << text_of(kernel.value()) << '\n';
  }
  if (report.contains("opencl_cache"))
    std::cout << "OpenCL's are in " << text_of(report["opencl_cache"]) << '\n';
}

} // namespace spoke::info
