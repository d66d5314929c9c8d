// The free-memory query of sycl_ext_intel_device_info, for devices with its aspect.
#pragma once

#include <sycl/detail/descriptor.hpp>

#include <cstdint>

#define SYCL_EXT_INTEL_DEVICE_INFO 6

namespace sycl {
class device;

namespace ext::intel::info::device {
SPOKE_DESCRIPTOR(free_memory, std::uint64_t, const sycl::device &)
} // namespace ext::intel::info::device
} // namespace sycl
