// How a plugin's parts fail, and how that crosses the C interface.
#pragma once

#include "common/float_traps.hpp"

#include <spoke/pi.h>
#include <spoke/settings.hpp>

#include <cstdio>
#include <stdexcept>
#include <string>
#include <string_view>

namespace spoke::plugin {

struct error : std::runtime_error {
  error(pi_status cause, const std::string &message, std::int64_t driver_code = 0)
      : runtime_error(message), status(cause), native_code(driver_code) {}
  pi_status status;
  std::int64_t native_code;
};

inline pi_result report(pi_status status, std::int64_t native_code, const char *message) {
  // Plain data, since static destructors run after the main thread's own.
  thread_local char text[8192];
  thread_local pi_error last;
  std::snprintf(text, sizeof text, "%s", message);
  last = {status, native_code, text};
  return &last;
}

/// The C entry point for a function that returns nothing and fails by throwing.
template <auto Function, typename... Arguments> pi_result entry(Arguments... arguments) {
  try {
    Function(arguments...);
    return nullptr;
  } catch (const error &failure) {
    return report(failure.status, failure.native_code, failure.what());
  } catch (const settings::invalid &failure) {
    return report(PI_ERROR_INVALID, 0, failure.what());
  } catch (const std::bad_alloc &) {
    return report(PI_ERROR_OUT_OF_MEMORY, 0, "the host is out of memory");
  } catch (const std::exception &failure) {
    return report(PI_ERROR_DRIVER, 0, failure.what());
  }
}

/// The same, for a function that runs none of the user's code.
template <auto Function, typename... Arguments>
pi_result entry_without_traps(Arguments... arguments) {
  const float_traps_masked quiet;
  return entry<Function>(arguments...);
}

/// The functions that every plugin has.
// clang-format off
#define SPOKE_REQUIRED_ENTRIES(X)                                                                  \
  X(devices_get) X(device_get_info) X(context_create) X(context_release) X(context_call)           \
  X(memory_allocate) X(memory_free) X(memory_query) X(image_rank) X(module_create)                 \
  X(module_release) X(kernel_create) X(kernel_get_info) X(kernel_release) X(queue_create)          \
  X(queue_release) X(queue_launch) X(queue_copy) X(queue_fill) X(queue_prefetch) X(queue_advise)   \
  X(queue_wait_event) X(queue_finish) X(queue_query) X(event_record) X(event_wait) X(event_query)  \
  X(event_get_time) X(event_release)
// clang-format on

/// The user's function in context_call keeps its traps. The host has no driver, and launches so
/// quickly that a look at them in every call would show, so it masks them around kernels instead.
constexpr bool masks_traps(pi_backend backend, std::string_view function) {
  return backend == PI_BACKEND_HOST ? function == "devices_get" : function != "context_call";
}

/// Within a function that fills in `table`.
#define SPOKE_SET_ENTRY(name)                                                                      \
  if (spoke::plugin::masks_traps(table.backend, #name))                                            \
    table.name = spoke::plugin::entry_without_traps<name>;                                         \
  else                                                                                             \
    table.name = spoke::plugin::entry<name>;

constexpr pi_plugin empty_table(pi_backend backend) {
  pi_plugin table{};
  table.version_major = PI_VERSION_MAJOR;
  table.version_minor = PI_VERSION_MINOR;
  table.backend = backend;
  return table;
}

/// For a launch that has asked.
inline void name_variant(const pi_launch &launch, std::string_view name) {
  name.copy(launch.variant, PI_VARIANT_BYTES - 1);
}

} // namespace spoke::plugin
