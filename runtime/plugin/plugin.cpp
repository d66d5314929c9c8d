#include <runtime/plugin/plugin.hpp>
#include <spoke/settings.hpp>

#include <cstdio>
#include <ostream>
#include <sstream>

namespace sycl {
namespace detail {

const char *name_of(backend which) noexcept {
  switch (which) {
  case backend::host: return "host";
  case backend::cuda: return "cuda";
  case backend::opencl: return "opencl";
  case backend::ext_oneapi_level_zero: return "level_zero";
  case backend::ext_oneapi_hip: return "hip";
  }
  return "unknown";
}

pi_native plugin::export_native(pi_object_kind kind, void *handle, pi_device device) const {
  const auto native = get<pi_native, &pi_plugin::native_get>(kind, handle, device);
  if (has<&pi_plugin::native_retain>()) call<&pi_plugin::native_retain>(kind, native);
  return native;
}

void plugin::require_backend(backend wanted) const {
  if (wanted != get_backend())
    throw_error(errc::backend_mismatch, std::string("the object belongs to the ") +
                                            name_of(get_backend()) + " backend, not to " +
                                            name_of(wanted));
}

pi_result plugin::refusal(const char *entry) const noexcept {
  static constexpr pi_error after_fork{
      PI_ERROR_DRIVER, 0, "SYCL cannot be used in a process that was forked after it had started"};
  if (forked()) return &after_fork;

  // Plain data, since static destructors run after the main thread's own.
  thread_local char text[128];
  thread_local pi_error unsupported;
  std::snprintf(text, sizeof text, "the %s backend does not offer %s", name_of(get_backend()),
                entry);
  unsupported = {PI_ERROR_UNSUPPORTED, 0, text};
  return &unsupported;
}

trace_level requested_trace_level() try {
  using enum trace_level;
  // -1 is what users of DPC++ type for everything.
  return spoke::settings::choice<trace_level>(
             spoke::settings::plugin_trace,
             {{"0", off}, {"1", discovery}, {"2", calls}, {"-1", calls}})
      .value_or(off);
} catch (const spoke::settings::invalid &error) {
  throw_error(errc::runtime, error.what());
}

void trace_discovery(const std::string &line) {
  if (requested_trace_level() != trace_level::off)
    std::fprintf(stderr, "SYCL_PI_TRACE: %s\n", line.c_str());
}

void trace_call(const char *backend, const char *entry,
                std::initializer_list<trace_value> arguments, pi_result result) noexcept {
  std::ostringstream list;
  const char *separator = "";
  for (const trace_value &argument : arguments)
    list << std::exchange(separator, ", ") << (argument.is_address ? "0x" : "")
         << (argument.is_address ? std::hex : std::dec) << argument.bits;
  std::fprintf(stderr, "SYCL_PI_TRACE: %s %s(%s) -> %s\n", backend, entry, list.str().c_str(),
               result ? result->message : "ok");
}

} // namespace detail

std::ostream &operator<<(std::ostream &out, backend which) {
  const bool is_extension = which != backend::host && which != backend::opencl;
  return out << (is_extension ? "ext_oneapi_" : "") + std::string(detail::name_of(which));
}

} // namespace sycl
