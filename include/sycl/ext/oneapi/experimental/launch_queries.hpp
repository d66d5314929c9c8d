// sycl_ext_oneapi_launch_queries: what kernel::ext_oneapi_get_info can be asked. A query that takes
// a work-group size throws errc::invalid if that is empty, and gives 0 if it cannot be launched.
#pragma once

#include <sycl/id.hpp>
#include <sycl/kernel.hpp>

#define SYCL_EXT_ONEAPI_LAUNCH_QUERIES 1

namespace sycl {
class queue;

namespace detail {

/// A parameter that takes a work-group's range, or the number of its work-items.
struct work_group_items {
  work_group_items(std::size_t items) noexcept : count(items) {}
  template <int Dimensions>
  work_group_items(const range<Dimensions> &size) noexcept : count(size.size()) {}
  std::size_t count;
};

/// Axis 0 varies fastest.
SPOKE_API std::size_t longest_work_group_axis(const kernel &object, const queue &target, int axis);

} // namespace detail

namespace ext::oneapi::experimental::info {
namespace kernel_queue_specific {

template <std::uint32_t Dimensions> struct max_work_item_sizes {
  using return_type = id<Dimensions>;
  static return_type query(const sycl::kernel &object, const sycl::queue &target) {
    return_type sizes;
    for (int axis = 0; axis < int{Dimensions}; ++axis)
      sizes[Dimensions - 1 - axis] = sycl::detail::longest_work_group_axis(object, target, axis);
    return sizes;
  }
};

SPOKE_DESCRIPTOR(max_work_group_size, std::size_t, const sycl::kernel &, const sycl::queue &)
SPOKE_DESCRIPTOR(max_sub_group_size, std::uint32_t, const sycl::kernel &, const sycl::queue &,
                 sycl::detail::work_group_items)
SPOKE_DESCRIPTOR(num_sub_groups, std::uint32_t, const sycl::kernel &, const sycl::queue &,
                 sycl::detail::work_group_items)

/// How many are sure to run at once, with this many bytes of local accessors. A kernel whose
/// work-groups do not wait for each other may have more.
SPOKE_DESCRIPTOR(max_num_work_groups, std::size_t, const sycl::kernel &, const sycl::queue &,
                 sycl::detail::work_group_items, std::size_t)

/// Its earlier name. With no size, the answer holds for any.
struct max_num_work_group_sync : max_num_work_groups {
  using max_num_work_groups::query;
  static return_type query(const sycl::kernel &object, const sycl::queue &target) {
    return query(object, target, max_work_group_size::query(object, target), 0);
  }
};

} // namespace kernel_queue_specific

/// The specification has them here, and DPC++ above.
namespace kernel = kernel_queue_specific;

} // namespace ext::oneapi::experimental::info
} // namespace sycl
