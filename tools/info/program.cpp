#include "reports.hpp"

#include <runtime/kernel/image_choice.hpp>
#include <runtime/platform/discovery.hpp>
#include <spoke/host_abi.hpp>

#include <iostream>

namespace spoke::info {
namespace {

std::string name_of(const image::device_image &image) {
  return image.target.empty() ? image.format : image.format + ' ' + image.target;
}

json describe(const image::kernel_names &names,
              const std::vector<sycl::detail::image_candidate> &images) {
  // The host's code is not loaded, and ranking asks only for its version.
  static constexpr host_abi::table host_code{host_abi::version, 0, nullptr};
  json kernel{{"name", names.display_name},
              {"symbol", names.symbol},
              {"images", json::array()},
              {"runs_on", json::object()},
              {"refused_by", json::object()}};
  for (const sycl::detail::image_candidate &each : images)
    if (each.entry->error.empty()) kernel["images"].push_back(name_of(*each.image));
  for (const sycl::backend which : sycl::detail::all_backends)
    for (const sycl::detail::device_impl &device : sycl::detail::discover(which).devices) {
      const sycl::detail::image_choice choice = choose_images(names, images, &host_code, device);
      if (choice.candidates.empty())
        kernel["refused_by"][selector_of(device.object())] = choice.refusal;
      else
        kernel["runs_on"][selector_of(device.object())] = name_of(*choice.candidates.front().image);
    }
  return kernel;
}

} // namespace

json describe_program(const std::string &path) {
  json files = json::array();
  for (const image::container &contents : containers_in(path)) {
    const auto images = sycl::detail::images_by_kernel(contents);
    json kernels = json::array();
    for (std::size_t index = 0; index < images.size(); ++index)
      kernels.push_back(describe(contents.kernels[index], images[index]));
    files.push_back({{"source", contents.source}, {"kernels", std::move(kernels)}});
  }
  return {{"files", std::move(files)}};
}

void print_program(const json &report, bool is_verbose) {
  if (report["files"].empty()) std::cout << "It holds no kernels.\n";
  for (const json &file : report["files"]) {
    std::cout << text_of(file["source"]) << ":\n";
    for (const json &kernel : file["kernels"]) {
      std::cout << "  " << text_of(kernel["name"]) << "\n    images: " << text_of(kernel["images"])
                << '\n';
      if (is_verbose) std::cout << "    symbol: " << text_of(kernel["symbol"]) << '\n';
      for (const auto &device : kernel["runs_on"].items())
        std::cout << "    runs on " << device.key() << ", as " << text_of(device.value()) << '\n';
      for (const auto &device : kernel["refused_by"].items())
        std::cout << "    does not run on " << device.key() << ": " << text_of(device.value())
                  << '\n';
    }
  }
}

} // namespace spoke::info
