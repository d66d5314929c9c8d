// The calling work-item's place in an nd_range kernel, for functions that are not passed it.
#pragma once

#include <sycl/group.hpp>
#include <sycl/nd_item.hpp>

#define SYCL_EXT_ONEAPI_FREE_FUNCTION_QUERIES 1

namespace sycl::ext::oneapi::this_work_item {

template <int Dimensions> nd_item<Dimensions> get_nd_item() noexcept {
  return sycl::detail::builder::current<nd_item<Dimensions>>();
}
template <int Dimensions> group<Dimensions> get_work_group() noexcept {
  return sycl::detail::builder::current<group<Dimensions>>();
}
inline sub_group get_sub_group() noexcept { return sycl::detail::builder::current<sub_group>(); }

} // namespace sycl::ext::oneapi::this_work_item
