#include <runtime/platform/device_filter.hpp>
#include <runtime/plugin/plugin.hpp>
#include <runtime/support/text.hpp>

#include <algorithm>
#include <charconv>

namespace sycl::detail {
namespace {

/// DPC++'s backends are known, so that one setting can serve programs of both implementations.
constexpr std::pair<std::string_view, const char *> backend_names[] = {
    {"cuda", "cuda"},       {"ext_oneapi_cuda", "cuda"},  {"opencl", "opencl"}, {"host", "host"},
    {"native_cpu", "host"}, {"level_zero", "level_zero"}, {"hip", "hip"},       {"*", "*"}};

constexpr std::pair<std::string_view, pi_device_type> type_names[] = {
    {"cpu", PI_DEVICE_CPU},
    {"gpu", PI_DEVICE_GPU},
    {"accelerator", PI_DEVICE_ACCELERATOR},
    {"acc", PI_DEVICE_ACCELERATOR},
    {"fpga", PI_DEVICE_ACCELERATOR}};

template <typename Value, std::size_t Count>
std::optional<Value> look_up(const std::pair<std::string_view, Value> (&table)[Count],
                             std::string_view name) {
  for (const auto &[known, value] : table)
    if (known == name) return value;
  return std::nullopt;
}

} // namespace

std::optional<backend> parse_backend_choice(const std::string &value) {
  if (value.empty()) return std::nullopt;
  const std::string name = lower_case(value);
  for (const backend which : {backend::cuda, backend::opencl, backend::host})
    if (name == name_of(which) || name == std::string("pi_") + name_of(which)) return which;
  throw_error(errc::runtime, "SYCL_BE is '" + value +
                                 "', which names no backend. The choices are " + backend_choices +
                                 " (or cuda, opencl and host)");
}

device_filter::device_filter(const std::string &text) {
  const auto refuse = [&](const std::string &reason) {
    throw_error(errc::runtime, "ONEAPI_DEVICE_SELECTOR is '" + text + "', but " + reason +
                                   ". Write it as in cuda:0, opencl:gpu, *:cpu, "
                                   "'cuda:0,1;host:*' or '!opencl:*'");
  };
  std::string compact = lower_case(text);
  std::erase_if(compact, [](char letter) { return letter == ' ' || letter == '\t'; });

  for (const std::string &clause : split_list(compact, ";")) {
    std::optional<term> opening; // what the devices after a comma inherit
    for (std::string item : split_list(clause, ",")) {
      const bool excludes = item.starts_with('!');
      item.erase(0, excludes);
      const std::size_t colon = item.find(':');
      const auto name = look_up(backend_names, item.substr(0, colon));
      if (colon != std::string::npos || excludes || !opening || (name && item != "*")) {
        if (!name) refuse('\'' + item.substr(0, colon) + "' is not cuda, opencl, host or *");
        opening = term{excludes, {}, {}, {}};
        if (std::string_view(*name) != "*") opening->backend_name = *name;
        item = colon == std::string::npos ? "*" : item.substr(colon + 1);
      }

      term &added = terms_.emplace_back(*opening);
      added.type = look_up(type_names, item);
      if (added.type || item == "*") continue;
      const char *end = item.data() + item.size();
      const auto [stop, error] = std::from_chars(item.data(), end, added.index.emplace());
      if (item.find('.') != std::string::npos) refuse("Spoke has no sub-devices");
      if (stop != end || error != std::errc())
        refuse('\'' + item + "' is not a device's number, cpu, gpu, accelerator or *");
    }
  }
  if (std::ranges::all_of(terms_, &term::excludes)) terms_.emplace_back();
}

bool device_filter::term::covers(backend which) const {
  return !backend_name || *backend_name == name_of(which);
}

bool device_filter::allows(backend which) const {
  bool included = false;
  for (const term &each : terms_) {
    if (!each.covers(which)) continue;
    if (each.excludes && !each.type && !each.index) return false;
    included |= !each.excludes;
  }
  return included;
}

bool device_filter::allows(backend which, pi_device_type type, unsigned index) const {
  bool included = false;
  for (const term &each : terms_) {
    if (!each.covers(which) || each.type.value_or(type) != type ||
        each.index.value_or(index) != index)
      continue;
    if (each.excludes) return false;
    included = true;
  }
  return included;
}

} // namespace sycl::detail
