// sycl_ext_codeplay_max_registers_per_work_group_query.
#pragma once

#include <sycl/device_info.hpp>

#define SYCL_EXT_CODEPLAY_MAX_REGISTERS_PER_WORK_GROUP_QUERY 1

namespace sycl::ext::codeplay::experimental::info::device {

/// Throws errc::feature_not_supported unless the device is a GPU of NVIDIA's.
SPOKE_DESCRIPTOR(max_registers_per_work_group, std::uint32_t, const sycl::device &)

} // namespace sycl::ext::codeplay::experimental::info::device
