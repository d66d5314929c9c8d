#pragma once

#include <runtime/platform/device_impl.hpp>
#include <sycl/detail/texels.hpp>

namespace sycl::detail {

/// Of an image that has texels. Throws errc::invalid if the device cannot hold it.
pi_texels_desc describe_texels(const texel_layout &layout, const device_impl &device);

} // namespace sycl::detail
