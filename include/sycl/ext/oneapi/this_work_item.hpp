// DPC++'s names for the queries of sycl/khr/work_item_queries.hpp.
#pragma once

#include <sycl/group.hpp>
#include <sycl/item.hpp>
#include <sycl/khr/work_item_queries.hpp>

#define SYCL_EXT_ONEAPI_FREE_FUNCTION_QUERIES 1

namespace sycl::ext::oneapi::this_work_item {

template <int Dimensions> nd_item<Dimensions> get_nd_item() noexcept {
  return khr::this_nd_item<Dimensions>();
}
template <int Dimensions> group<Dimensions> get_work_group() noexcept {
  return khr::this_group<Dimensions>();
}
inline sub_group get_sub_group() noexcept { return khr::this_sub_group(); }

} // namespace sycl::ext::oneapi::this_work_item

/// The extension's earlier names.
namespace sycl::ext::oneapi::experimental {

using khr::this_group;
using khr::this_nd_item;
using khr::this_sub_group;

/// For range and nd_range kernels. A range kernel with a reduction cannot ask, since each of its
/// work-items runs several of the range's points.
template <int Dimensions> item<Dimensions> this_item() noexcept {
  namespace position = sycl::detail::position;
  const id<Dimensions> offset = position::global_offset<Dimensions>();
  return sycl::detail::builder::make<item<Dimensions>>(position::global_id<Dimensions>() + offset,
                                                       position::global_size<Dimensions>(), offset);
}
template <int Dimensions> id<Dimensions> this_id() noexcept {
  return this_item<Dimensions>().get_id();
}

} // namespace sycl::ext::oneapi::experimental
