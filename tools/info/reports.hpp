// What spoke-info can tell. Each report is gathered as JSON, and its text is written from that.
#pragma once

#include <spoke/image.hpp>
#include <sycl/device.hpp>

#include <nlohmann/json.hpp>

namespace spoke::info {

using json = nlohmann::ordered_json;

/// Each backend with its devices, or why it has none. "error" is set when there is no device at
/// all.
json describe_backends();
void print_backends(const json &report, bool is_verbose);

/// As ONEAPI_DEVICE_SELECTOR names it, such as "cuda:0".
std::string selector_of(const sycl::device &device);

/// The same report, with what to do for each backend and how a kernel fared on each device.
json examine_backends();
void print_examination(const json &report);

/// Those of an ELF file. Throws std::runtime_error if it is cut off or damaged.
std::vector<image::container> containers_in(const std::string &path);

/// Builds the files' kernels for every device whose driver compiles, and tells how that went.
json fill_caches(const std::vector<std::string> &paths);
void print_filling(const json &report);

/// The kernels and images in such a file.
json describe_program(const std::string &path);
void print_program(const json &report, bool is_verbose);

/// A string of a report, without JSON's quotes; or a list of values, separated by commas.
std::string text_of(const json &value);

} // namespace spoke::info
