// How many work-groups an nd_range can have on a device.
#pragma once

#include <sycl/device_info.hpp>

#define SYCL_KHR_MAX_WORK_GROUP_QUERIES 1

namespace sycl {
namespace detail {

SPOKE_API const std::uint64_t *max_work_group_axes(const device &dev) noexcept;

} // namespace detail

namespace khr::info::device {

template <int Dimensions = 3> struct max_work_group_range {
  using return_type = range<Dimensions>;
  static return_type query(const sycl::device &dev) {
    return sycl::detail::range_of_axes<Dimensions>(sycl::detail::max_work_group_axes(dev));
  }
};

SPOKE_DESCRIPTOR(max_work_group_range_size, std::size_t, const sycl::device &)

} // namespace khr::info::device
} // namespace sycl
