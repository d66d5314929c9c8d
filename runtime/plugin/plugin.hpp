// A loaded plugin, through which every call to a backend is checked and traced.
#pragma once

#include <runtime/plugin/trace.hpp>
#include <runtime/support/errors.hpp>
#include <runtime/support/locks.hpp>
#include <runtime/support/process.hpp>
#include <spoke/pi.h>
#include <sycl/backend.hpp>

#include <cassert>
#include <string>
#include <utility>

namespace sycl::detail {

template <auto Entry> inline constexpr const char *entry_name = nullptr;
#define SPOKE_PI_ENTRY(name, required)                                                             \
  template <> inline constexpr const char *entry_name<&pi_plugin::name> = #name;
#include <runtime/plugin/entries.def>

/// Whether a call may take as long as a device's work, or a compilation.
template <auto Entry> inline constexpr bool entry_blocks = false;
template <> inline constexpr bool entry_blocks<&pi_plugin::queue_finish> = true;
template <> inline constexpr bool entry_blocks<&pi_plugin::event_wait> = true;
template <> inline constexpr bool entry_blocks<&pi_plugin::event_get_time> = true;
template <> inline constexpr bool entry_blocks<&pi_plugin::module_create> = true;
template <> inline constexpr bool entry_blocks<&pi_plugin::kernel_create> = true;
template <> inline constexpr bool entry_blocks<&pi_plugin::context_call> = true;

template <typename Handle> class owned;

/// As settings and messages have it, such as "cuda".
const char *name_of(backend which) noexcept;

/// Lives for ever. `Entry` is a function of the table, as in `call<&pi_plugin::event_wait>(event)`.
class plugin {
public:
  plugin(const pi_plugin &table, bool traced) : table_(table), traced_(traced) {}

  backend get_backend() const noexcept { return static_cast<backend>(table_.backend); }

  template <auto Entry> bool has() const noexcept { return table_.*Entry != nullptr; }

  /// The error is valid until this thread's next call. A function that the plugin lacks gives
  /// PI_ERROR_UNSUPPORTED.
  template <auto Entry, typename... Arguments>
  pi_result try_call(Arguments... arguments) const noexcept {
    if (!has<Entry>() || forked()) [[unlikely]]
      return refusal(entry_name<Entry>);
    assert(!entry_blocks<Entry> || may_block());
    const pi_result result = (table_.*Entry)(arguments...);
    if (traced_) [[unlikely]]
      trace_call(name_of(get_backend()), entry_name<Entry>, {trace_value(arguments)...}, result);
    return result;
  }

  /// Throws the sycl::exception for a failure.
  template <auto Entry, typename... Arguments> void call(Arguments... arguments) const {
    if (const pi_result error = try_call<Entry>(arguments...)) [[unlikely]]
      throw_error(*error);
  }

  /// Calls a function whose last parameter is its result, of type `T`.
  template <typename T, auto Entry, typename... Arguments> T get(Arguments... arguments) const {
    T result{};
    call<Entry>(arguments..., &result);
    return result;
  }

  /// The same, for a new handle: `make<pi_queue, &pi_plugin::queue_create>(context, device, 0U)`.
  template <typename Handle, auto Entry, typename... Arguments>
  owned<Handle> make(Arguments... arguments) const {
    return owned<Handle>(*this, get<Handle, Entry>(arguments...));
  }

  // A release that fails leaves its caller nothing to do, so only the trace shows it.
  void release(pi_context handle) const noexcept { try_call<&pi_plugin::context_release>(handle); }
  void release(pi_module handle) const noexcept { try_call<&pi_plugin::module_release>(handle); }
  void release(pi_kernel handle) const noexcept { try_call<&pi_plugin::kernel_release>(handle); }
  void release(pi_queue handle) const noexcept { try_call<&pi_plugin::queue_release>(handle); }
  void release(pi_event handle) const noexcept { try_call<&pi_plugin::event_release>(handle); }
  void release(pi_graph handle) const noexcept { try_call<&pi_plugin::graph_release>(handle); }
  void release(pi_texels handle) const noexcept { try_call<&pi_plugin::texels_release>(handle); }

  /// The driver's handle for `handle`, as get_native gives it to the user: with a reference of
  /// their own, where the driver counts them.
  pi_native export_native(pi_object_kind kind, void *handle, pi_device device = nullptr) const;

  /// Throws errc::backend_mismatch unless this plugin is `wanted`.
  void require_backend(backend wanted) const;

private:
  pi_result refusal(const char *entry) const noexcept;

  pi_plugin table_;
  bool traced_;
};

/// The one owner of a pi_context, pi_module, pi_kernel, pi_queue, pi_event, pi_graph or pi_texels.
template <typename Handle> class owned {
public:
  owned() noexcept = default;
  owned(const plugin &maker, Handle handle) noexcept : plugin_(&maker), handle_(handle) {}
  owned(owned &&other) noexcept
      : plugin_(other.plugin_), handle_(std::exchange(other.handle_, nullptr)) {}
  owned &operator=(owned other) noexcept {
    std::swap(plugin_, other.plugin_);
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~owned() {
    if (handle_) plugin_->release(handle_);
  }

  Handle get() const noexcept { return handle_; }
  explicit operator bool() const noexcept { return handle_ != nullptr; }

private:
  const plugin *plugin_ = nullptr;
  Handle handle_ = nullptr;
};

} // namespace sycl::detail
