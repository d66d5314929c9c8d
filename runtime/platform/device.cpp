// sycl::device and sycl::platform.
#include <runtime/platform/context_impl.hpp>
#include <runtime/platform/discovery.hpp>
#include <runtime/support/text.hpp>

#include <algorithm>

namespace sycl {
namespace detail {
namespace {

#define SPOKE_ASPECT(name)                                                                         \
  static_assert(static_cast<unsigned>(aspect::name) < 64, "device_has has no bit for " #name);
#include <sycl/detail/aspects.def>

/// A pointer that owns nothing, and so counts no references.
template <typename T> std::shared_ptr<T> unowned(T *object) {
  return std::shared_ptr<T>(std::shared_ptr<T>(), object);
}

bool lists_word(const char *words, const std::string &wanted) {
  return std::ranges::count(split_list(words, " "), wanted) != 0;
}

std::vector<device> of_type(std::vector<device_impl *> devices, info::device_type type) {
  std::vector<device> all = objects_of(devices);
  if (type == info::device_type::all || all.empty()) return all;
  if (type == info::device_type::automatic)
    return {*std::ranges::max_element(all, {}, default_selector_v)};
  std::erase_if(all, [&](const device &dev) {
    return type == info::device_type::host ? dev.get_backend() != backend::host
                                           : dev.get_info<info::device::device_type>() != type;
  });
  return all;
}

void set_peer_access(const device &dev, const device &peer, bool enabled) {
  const device_impl &self = *impl_of(dev);
  if (!dev.ext_oneapi_can_access_peer(peer))
    throw_error(enabled ? errc::feature_not_supported : errc::invalid,
                self.description() + " cannot reach the memory of " + impl_of(peer)->description());
  if (dev == peer || !self.get_plugin().has<&pi_plugin::context_set_peer_access>()) return;
  self.get_plugin().call<&pi_plugin::context_set_peer_access>(
      self.get_platform().default_context()->handle(), self.handle(), impl_of(peer)->handle(),
      std::uint32_t{enabled});
}

} // namespace

device_impl::device_impl(platform_impl &platform, pi_device handle, const pi_device_info &info,
                         unsigned index, device_impl *parent)
    : plugin_(platform.get_plugin()), platform_(platform), handle_(handle), info_(info),
      index_(index), parent_(parent), object_(from_impl<device>(unowned(this))) {}

bool device_impl::has(aspect which) const noexcept {
  const pi_hardware &known = info_.hardware;
  switch (which) {
  case aspect::cpu: return info_.type == PI_DEVICE_CPU;
  case aspect::gpu: return info_.type == PI_DEVICE_GPU;
  case aspect::accelerator: return info_.type == PI_DEVICE_ACCELERATOR;
  case aspect::custom: return info_.type == PI_DEVICE_CUSTOM;
  case aspect::host_debuggable: return has(PI_FEATURE_HOST_DEBUGGABLE);
  case aspect::fp16: return has(PI_FEATURE_FP16);
  case aspect::fp64: return has(PI_FEATURE_FP64);
  case aspect::atomic64: return has(PI_FEATURE_ATOMIC64);
  case aspect::image: return has(PI_FEATURE_IMAGES);
  case aspect::queue_profiling: return has(PI_FEATURE_PROFILING);
  case aspect::usm_device_allocations: return has(PI_FEATURE_USM_DEVICE);
  case aspect::usm_host_allocations: return has(PI_FEATURE_USM_HOST);
  case aspect::usm_atomic_host_allocations: return has(PI_FEATURE_USM_ATOMIC_HOST);
  case aspect::usm_shared_allocations: return has(PI_FEATURE_USM_SHARED);
  case aspect::usm_atomic_shared_allocations: return has(PI_FEATURE_USM_ATOMIC_SHARED);
  case aspect::usm_system_allocations: return has(PI_FEATURE_USM_SYSTEM);
  case aspect::ext_intel_free_memory: return has(PI_FEATURE_FREE_MEMORY_QUERY);
  case aspect::ext_intel_device_id: return known.device_id != 0;
  case aspect::ext_intel_device_info_uuid: return std::ranges::max(known.uuid) != 0;
  case aspect::ext_intel_pci_address: return *known.pci_address != 0;
  case aspect::ext_intel_memory_clock_rate: return known.memory_clock_mhz != 0;
  case aspect::ext_intel_memory_bus_width: return known.memory_bus_bits != 0;
  case aspect::ext_intel_max_mem_bandwidth: return known.memory_bytes_per_second != 0;
  case aspect::ext_intel_gpu_slices: return known.slices != 0;
  case aspect::ext_intel_gpu_subslices_per_slice: return known.subslices != 0;
  case aspect::ext_intel_gpu_eu_count:
  case aspect::ext_intel_gpu_eu_count_per_subslice: return known.units != 0;
  case aspect::ext_intel_gpu_hw_threads_per_eu: return known.unit_threads != 0;
  case aspect::ext_intel_gpu_eu_simd_width: return known.unit_lanes != 0;
  // The headers and the runtime give these to any device.
  case aspect::ext_oneapi_ballot_group:
  case aspect::ext_oneapi_fixed_size_group:
  case aspect::ext_oneapi_tangle_group:
  case aspect::ext_oneapi_opportunistic_group:
  case aspect::ext_oneapi_fragment:
  case aspect::ext_oneapi_chunk:
  case aspect::ext_oneapi_tangle:
  case aspect::ext_oneapi_bfloat16_math_functions:
  case aspect::ext_oneapi_limited_graph:
  case aspect::ext_oneapi_graph:
  case aspect::online_compiler:
  case aspect::online_linker: return true;
  default: return false;
  }
}

std::string device_impl::description() const {
  const bool has_architecture = info_.architecture && *info_.architecture;
  return std::string(info_.name) + " (" +
         (has_architecture ? info_.architecture : info_.platform_name) + ')';
}

platform_impl::platform_impl(const plugin &owner)
    : plugin_(owner), object_(from_impl<platform>(unowned(this))) {}

const std::shared_ptr<context_impl> &platform_impl::default_context() {
  refuse_if_forked();
  const std::lock_guard lock(default_context_mutex_);
  if (!default_context_) default_context_ = context_impl::create(devices_);
  return default_context_;
}

const std::shared_ptr<context_impl> &platform_impl::default_context(device_impl &member) {
  // Some OpenCL drivers confine a queue to a sub-device only in a context that names it.
  if (!member.parent() || plugin_.get_backend() != backend::opencl) return default_context();
  refuse_if_forked();
  const std::lock_guard lock(default_context_mutex_);
  std::shared_ptr<context_impl> &own = contexts_of_parts_[&member];
  if (!own) own = context_impl::create({&member});
  return own;
}

const char *name_of(aspect which) noexcept {
  switch (which) {
#define SPOKE_ASPECT(name)                                                                         \
  case aspect::name: return #name;
#include <sycl/detail/aspects.def>
  }
  return "unknown";
}

std::vector<device> objects_of(const std::vector<device_impl *> &devices) {
  std::vector<device> objects;
  objects.reserve(devices.size());
  for (const device_impl *each : devices) objects.push_back(each->object());
  return objects;
}

std::vector<device_impl *> impls_of(list_view<device> devices) {
  std::vector<device_impl *> impls;
  for (const device &each : devices)
    if (std::ranges::count(impls, impl_of(each).get()) == 0) impls.push_back(impl_of(each).get());
  return impls;
}

} // namespace detail

backend device::get_backend() const noexcept { return impl_->get_plugin().get_backend(); }

platform device::get_platform() const { return impl_->get_platform().object(); }

bool device::has(aspect asp) const { return impl_->has(asp); }

bool device::lists_extension(const char *extension) const {
  return detail::lists_word(impl_->info().extensions, extension);
}

detail::shared_list<device> device::list_devices(info::device_type type) {
  return detail::of_type(detail::all_devices(), type);
}

bool device::ext_oneapi_can_access_peer(const device &peer, ext::oneapi::peer_access value) const {
  if (*this == peer) return true;
  const detail::plugin &owner = impl_->get_plugin();
  if (get_platform() != peer.get_platform() || !owner.has<&pi_plugin::device_can_access_peer>())
    return false;
  std::uint32_t access = 0, atomics = 0;
  owner.call<&pi_plugin::device_can_access_peer>(impl_->handle(), peer.impl_->handle(), &access,
                                                 &atomics);
  return (value == ext::oneapi::peer_access::access_supported ? access : atomics) != 0;
}

void device::ext_oneapi_enable_peer_access(const device &peer) const {
  detail::set_peer_access(*this, peer, true);
}

void device::ext_oneapi_disable_peer_access(const device &peer) const {
  detail::set_peer_access(*this, peer, false);
}

platform::platform() : platform(device().get_platform()) {}

backend platform::get_backend() const noexcept { return impl_->get_plugin().get_backend(); }

detail::shared_list<device> platform::list_devices(info::device_type type) const {
  return detail::of_type(impl_->devices(), type);
}

bool platform::has(aspect asp) const {
  return std::ranges::all_of(impl_->devices(), [&](const auto *each) { return each->has(asp); });
}

bool platform::lists_extension(const char *extension) const {
  return detail::lists_word(impl_->devices().front()->info().platform_extensions, extension);
}

detail::shared_list<platform> platform::list_platforms() {
  std::vector<platform> platforms;
  for (const detail::device_impl *each : detail::all_devices())
    if (each == each->get_platform().devices().front())
      platforms.push_back(each->get_platform().object());
  return platforms;
}

context platform::khr_get_default_context() const {
  return detail::from_impl<context>(impl_->default_context());
}

context platform::ext_oneapi_get_default_context() const { return khr_get_default_context(); }

} // namespace sycl
