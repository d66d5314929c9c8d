// The calling work-item's place in an nd_range kernel, for functions that are not passed it.
#pragma once

#include <sycl/nd_item.hpp>

#define SYCL_KHR_WORK_ITEM_QUERIES 1

namespace sycl::khr {

template <int Dimensions> nd_item<Dimensions> this_nd_item() noexcept {
  return sycl::detail::builder::current<nd_item<Dimensions>>();
}

template <int Dimensions> group<Dimensions> this_group() noexcept {
  return sycl::detail::builder::current<group<Dimensions>>();
}

inline sycl::sub_group this_sub_group() noexcept {
  return sycl::detail::builder::current<sycl::sub_group>();
}

} // namespace sycl::khr
