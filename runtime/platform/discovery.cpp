#include <runtime/platform/device_filter.hpp>
#include <runtime/platform/discovery.hpp>
#include <runtime/plugin/loader.hpp>
#include <runtime/support/costs.hpp>
#include <runtime/support/text.hpp>
#include <spoke/settings.hpp>

#include <filesystem>
#include <map>
#include <span>

namespace sycl::detail {
namespace {

struct environment {
  environment() {
    const std::string folder = spoke::settings::text(spoke::settings::plugin_path);
    if (std::error_code ignored; !folder.empty() && !std::filesystem::is_directory(folder, ignored))
      throw_error(errc::runtime, spoke::settings::invalid(spoke::settings::plugin_path).what());
  }

  std::string backend_text = spoke::settings::text(spoke::settings::backend);
  std::string filter_text = spoke::settings::text(spoke::settings::device_selector);
  std::optional<backend> only = parse_backend_choice(backend_text);
  device_filter filter{filter_text};
  trace_level trace = requested_trace_level();

  std::string filter_reason() const { return "left out by ONEAPI_DEVICE_SELECTOR=" + filter_text; }
};

struct discovery_state {
  ranked_mutex<lock_rank::discovery> mutex;
  std::optional<environment> settings;
  std::map<backend, discovered_backend> backends;
};

/// A plugin has refused one of its own settings. Going on without that plugin would move the
/// program to another device.
struct bad_setting {
  std::string message;
};

void list_devices(discovered_backend &found, const environment &settings) {
  const plugin &owner = *found.loaded;
  const pi_device *handles = nullptr;
  std::uint32_t count = 0;
  if (const pi_result error = owner.try_call<&pi_plugin::devices_get>(&handles, &count)) {
    if (error->status == PI_ERROR_INVALID && error->native_code == 0)
      throw bad_setting{error->message};
    std::rethrow_exception(make_error(*error));
  }

  std::map<std::uint32_t, platform_impl *> platforms;
  unsigned usable = 0;
  for (const pi_device handle : std::span(handles, count)) {
    const pi_device_info *info = nullptr;
    if (const pi_result error = owner.try_call<&pi_plugin::device_get_info>(handle, &info)) {
      found.hidden.push_back({handle, "a device", error->message, false});
    } else if (info->unusable) {
      found.hidden.push_back({handle, info->name, info->unusable, false});
    } else if (const unsigned index = usable++;
               !settings.filter.allows(owner.get_backend(), info->type, index)) {
      found.hidden.push_back({handle, info->name, settings.filter_reason(), true});
    } else {
      platform_impl *&platform = platforms[info->platform_index];
      if (!platform) platform = &found.platforms.emplace_back(owner);
      platform->add(found.devices.emplace_back(*platform, handle, *info, index));
    }
  }
}

void start_backend(backend which, discovered_backend &found, const environment &settings) {
  const bool unchosen = settings.only && which != settings.only;
  found.excluded = unchosen || !settings.filter.allows(which);
  if (found.excluded) {
    found.failure =
        unchosen ? "left out by SYCL_BE=" + settings.backend_text : settings.filter_reason();
    return;
  }

  try {
    const cost_timer timed(cost::finding_devices);
    found.path = plugin_path(which);
    found.loaded = load_plugin(which, found.path);
    trace_discovery(std::string(name_of(which)) + ": loaded " + found.path);
    list_devices(found, settings);
  } catch (const exception &error) {
    found.failure = error.what();
  }
  drain_first_at_exit();

  if (!found.devices.empty() || !found.failure.empty()) return;
  std::vector<std::string> reasons;
  reasons.reserve(found.hidden.size());
  for (const auto &each : found.hidden) reasons.push_back(each.name + ": " + each.reason);
  found.failure = reasons.empty() ? "the driver lists no device" : join_list(reasons, "; ");
}

std::string describe(backend which, const discovered_backend &found) {
  std::vector<std::string> names;
  names.reserve(found.devices.size());
  for (const device_impl &each : found.devices) names.push_back(each.description());
  return name_of(which) + (": " + (names.empty() ? found.failure : join_list(names, ", ")));
}

} // namespace

discovered_backend &discover(backend which) {
  refuse_if_forked();
  auto &state = immortal<discovery_state>();
  const std::lock_guard lock(state.mutex);
  if (!state.settings) state.settings = environment();

  const auto [place, is_new] = state.backends.try_emplace(which);
  if (is_new) {
    try {
      start_backend(which, place->second, *state.settings);
    } catch (const bad_setting &refusal) {
      state.backends.erase(place);
      throw_error(errc::runtime, refusal.message);
    }
    trace_discovery(describe(which, place->second));
  }
  return place->second;
}

std::vector<device_impl *> all_devices() {
  std::vector<device_impl *> devices;
  for (const backend which : all_backends)
    for (device_impl &each : discover(which).devices) devices.push_back(&each);

  const environment &settings = *immortal<discovery_state>().settings;
  if (devices.empty() && settings.only)
    throw_error(errc::runtime, "SYCL_BE is '" + settings.backend_text + "', but the " +
                                   name_of(*settings.only) +
                                   " backend has no device: " + discover(*settings.only).failure +
                                   "\nThe choices are " + backend_choices +
                                   "; with SYCL_BE unset, the best device of any backend is used.");
  return devices;
}

std::string describe_backends() {
  std::string lines;
  for (const backend which : all_backends) lines += "\n  " + describe(which, discover(which));
  return lines;
}

} // namespace sycl::detail
