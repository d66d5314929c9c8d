// sycl_ext_oneapi_max_work_group_query: the queries of sycl/khr/max_work_group_queries.hpp, with
// answers that fit an int.
#pragma once

#include <sycl/id.hpp>
#include <sycl/khr/max_work_group_queries.hpp>

#define SYCL_EXT_ONEAPI_MAX_WORK_GROUP_QUERY 1

namespace sycl {
namespace ext::oneapi::experimental::info::device {

SPOKE_DESCRIPTOR(max_global_work_groups, std::size_t, const sycl::device &)

template <int Dimensions> struct max_work_groups {
  using return_type = id<Dimensions>;
  static return_type query(const sycl::device &dev) {
    return_type counts(khr::info::device::max_work_group_range<Dimensions>::query(dev));
    for (int dimension = 0; dimension < Dimensions; ++dimension)
      if (counts[dimension] > INT32_MAX) counts[dimension] = INT32_MAX;
    return counts;
  }
};

} // namespace ext::oneapi::experimental::info::device

/// The extension's earlier names.
namespace info::device {
using ext_oneapi_max_global_work_groups =
    ext::oneapi::experimental::info::device::max_global_work_groups;
using ext_oneapi_max_work_groups_1d = ext::oneapi::experimental::info::device::max_work_groups<1>;
using ext_oneapi_max_work_groups_2d = ext::oneapi::experimental::info::device::max_work_groups<2>;
using ext_oneapi_max_work_groups_3d = ext::oneapi::experimental::info::device::max_work_groups<3>;
} // namespace info::device

} // namespace sycl
