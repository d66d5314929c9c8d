// sycl_ext_oneapi_forward_progress: who may wait for whom in a kernel.
#pragma once

#include <sycl/device_info.hpp>

namespace sycl {
namespace ext::oneapi::experimental {

enum class forward_progress_guarantee { concurrent, parallel, weakly_parallel };
enum class execution_scope { work_item, sub_group, work_group, root_group };

} // namespace ext::oneapi::experimental

namespace detail {

/// The strongest comes first. They are the same for every coordination scope.
SPOKE_API shared_list<ext::oneapi::experimental::forward_progress_guarantee>
progress_guarantees(const device &dev, ext::oneapi::experimental::execution_scope scope);

template <auto Scope, auto Coordination> struct progress_query {
  static_assert(Scope < Coordination, "the coordination scope must be the broader one");
  using return_type = std::vector<ext::oneapi::experimental::forward_progress_guarantee>;
  static auto query(const device &dev) { return progress_guarantees(dev, Scope); }
};

} // namespace detail

namespace ext::oneapi::experimental::info::device {

template <execution_scope Coordination>
using work_item_progress_capabilities =
    sycl::detail::progress_query<execution_scope::work_item, Coordination>;
template <execution_scope Coordination>
using sub_group_progress_capabilities =
    sycl::detail::progress_query<execution_scope::sub_group, Coordination>;
template <execution_scope Coordination>
using work_group_progress_capabilities =
    sycl::detail::progress_query<execution_scope::work_group, Coordination>;

} // namespace ext::oneapi::experimental::info::device
} // namespace sycl
