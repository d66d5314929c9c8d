// sycl_ext_oneapi_forward_progress: who may wait for whom in a kernel.
#pragma once

#include <sycl/device_info.hpp>
#include <sycl/ext/oneapi/kernel_properties/properties.hpp>

#define SYCL_EXT_ONEAPI_FORWARD_PROGRESS 1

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

template <syclex::execution_scope Scope> struct progress_key : property_key {
  template <syclex::forward_progress_guarantee Guarantee, syclex::execution_scope Coordination>
  using value_t =
      syclex::property_value<progress_key, std::integral_constant<decltype(Guarantee), Guarantee>,
                             std::integral_constant<decltype(Coordination), Coordination>>;
};

template <syclex::execution_scope Scope, typename Guarantee, typename Coordination>
inline constexpr bool
    joins_groups<syclex::property_value<progress_key<Scope>, Guarantee, Coordination>> =
        Guarantee::value == syclex::forward_progress_guarantee::concurrent &&
        Coordination::value == syclex::execution_scope::root_group;

template <syclex::execution_scope Scope> struct launch_effect<progress_key<Scope>> {
  template <typename Space, typename Guarantee, typename Coordination>
  static void apply(handler &commands, const Space &,
                    syclex::property_value<progress_key<Scope>, Guarantee, Coordination>) {
    using offered = progress_query<Scope, Coordination::value>;
    if (Guarantee::value < offered::query(device_of(commands)).front())
      throw_error(errc::feature_not_supported,
                  "the device cannot give the forward progress that the kernel asks for; see its "
                  "work_item_progress_capabilities and sub_group_progress_capabilities");
  }
};

} // namespace detail

namespace ext::oneapi::experimental {

#define SPOKE_PROGRESS_PROPERTY(scope)                                                             \
  using scope##_progress_key = sycl::detail::progress_key<execution_scope::scope>;                 \
  template <forward_progress_guarantee Guarantee, execution_scope Coordination>                    \
  inline constexpr scope##_progress_key::value_t<Guarantee, Coordination> scope##_progress{};
SPOKE_PROGRESS_PROPERTY(work_item)
SPOKE_PROGRESS_PROPERTY(sub_group)
SPOKE_PROGRESS_PROPERTY(work_group)
#undef SPOKE_PROGRESS_PROPERTY

} // namespace ext::oneapi::experimental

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
