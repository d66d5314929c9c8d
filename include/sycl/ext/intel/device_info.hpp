// sycl_ext_intel_device_info. Each query throws errc::feature_not_supported on a device that lacks
// its aspect.
#pragma once

#include <sycl/detail/descriptor.hpp>

#include <array>
#include <cstdint>

#define SYCL_EXT_INTEL_DEVICE_INFO 8

namespace sycl {
class device;

namespace detail {
using uuid_type = std::array<unsigned char, 16>;
using luid_type = std::array<unsigned char, 8>;
} // namespace detail

namespace ext::intel {

enum class throttle_reason {
  power_cap,
  current_limit,
  thermal_limit,
  psu_alert,
  sw_range,
  hw_range,
  other
};

namespace info::device {
#define SPOKE_INTEL_INFO(name, type, ...) SPOKE_DESCRIPTOR(name, type, const sycl::device &)
#include <sycl/ext/intel/device_info.def>
} // namespace info::device

} // namespace ext::intel

/// The extension's earlier names, which are those of the aspects.
namespace info::device {
using ext_intel_device_info_uuid = ext::intel::info::device::uuid;
using ext_intel_pci_address = ext::intel::info::device::pci_address;
using ext_intel_gpu_eu_simd_width = ext::intel::info::device::gpu_eu_simd_width;
using ext_intel_gpu_eu_count = ext::intel::info::device::gpu_eu_count;
using ext_intel_gpu_slices = ext::intel::info::device::gpu_slices;
using ext_intel_gpu_subslices_per_slice = ext::intel::info::device::gpu_subslices_per_slice;
using ext_intel_gpu_eu_count_per_subslice = ext::intel::info::device::gpu_eu_count_per_subslice;
using ext_intel_gpu_hw_threads_per_eu = ext::intel::info::device::gpu_hw_threads_per_eu;
using ext_intel_max_mem_bandwidth = ext::intel::info::device::max_mem_bandwidth;
} // namespace info::device

} // namespace sycl
