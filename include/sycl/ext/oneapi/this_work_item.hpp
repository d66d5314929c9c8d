// DPC++'s names for the queries of sycl/khr/work_item_queries.hpp.
#pragma once

#include <sycl/group.hpp>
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

} // namespace sycl::ext::oneapi::experimental
