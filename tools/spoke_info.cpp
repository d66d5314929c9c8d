// spoke-info: lists each backend's devices, or says why it has none.
#include <runtime/platform/discovery.hpp>

#include <sycl/sycl.hpp>

#include <iostream>

namespace {

namespace info = sycl::info::device;

constexpr const char *usage = R"(Usage: spoke-info [--verbose]

Lists the devices that SYCL programs see here, and why any backend has none.
Exits with 1 when there is no device. SYCL_BE chooses one backend.
)";

const char *name_of(sycl::aspect which) {
  switch (which) {
#define SPOKE_ASPECT(name)                                                                         \
  case sycl::aspect::name: return #name;
#include <sycl/detail/aspects.def>
  }
  return "unknown";
}

void print_details(const sycl::device &device) {
  std::cout << "      platform: " << device.get_platform().get_info<sycl::info::platform::name>()
            << "\n      work-groups: up to " << device.get_info<info::max_work_group_size>()
            << " items, with " << device.get_info<info::local_mem_size>() / 1024
            << " KiB of local memory\n      sub-groups:";
  for (const std::size_t size : device.get_info<info::sub_group_sizes>()) std::cout << ' ' << size;
  std::cout << "\n      aspects:";
  for (const sycl::aspect which : device.get_info<info::aspects>())
    std::cout << ' ' << name_of(which);
  std::cout << '\n';
}

void print_backend(sycl::backend which, bool is_verbose) {
  const sycl::detail::discovered_backend &found = sycl::detail::discover(which);
  std::cout << which << ':' << (found.devices.empty() ? " no device: " + found.failure : "")
            << '\n';
  for (const sycl::detail::device_impl &each : found.devices) {
    const sycl::device &device = each.object();
    std::cout << "  [" << each.index() << "] " << device.get_info<info::name>() << ", "
              << device.get_info<info::max_compute_units>() << " compute units, "
              << (device.get_info<info::global_mem_size>() >> 20) << " MiB, driver "
              << device.get_info<info::driver_version>() << '\n';
    if (is_verbose) print_details(device);
  }
  for (const auto &hidden : found.hidden)
    std::cout << "  not used: " << hidden.name << ": " << hidden.reason << '\n';
}

} // namespace

int main(int count, char **arguments) {
  const std::string option = count > 1 ? arguments[1] : "";
  const bool is_verbose = option == "--verbose" || option == "-v";
  if (count > 2 || (count == 2 && !is_verbose)) {
    const bool is_asked = option == "--help" || option == "-h";
    (is_asked ? std::cout : std::cerr) << usage;
    return is_asked ? 0 : 2;
  }
  try {
    for (const sycl::backend which : sycl::detail::all_backends) print_backend(which, is_verbose);
    const sycl::device chosen;
    std::cout << "default: " << chosen.get_info<info::name>() << " (" << chosen.get_backend()
              << ")\n";
  } catch (const sycl::exception &error) {
    std::cerr << "spoke-info: " << error.what() << '\n';
    return 1;
  }
}
