// sycl_ext_oneapi_root_group: all the work-items of a launch, and a barrier among them.
//
// A kernel that has the barrier is launched so that its work-groups run at once, whether or not it
// has use_root_sync.
#pragma once

#include <spoke/print_buffer.hpp>
#include <sycl/ext/oneapi/experimental/forward_progress.hpp>
#include <sycl/ext/oneapi/experimental/launch_queries.hpp>
#include <sycl/ext/oneapi/kernel_properties/properties.hpp>
#include <sycl/nd_item.hpp>

#define SYCL_EXT_ONEAPI_ROOT_GROUP 1

namespace sycl {
namespace ext::oneapi::experimental {

/// Has no data. It is no sycl::is_group, since the group algorithms do not take it.
template <int Dimensions> class root_group {
  template <execution_scope Scope>
  static constexpr int dimensions_of = Scope == execution_scope::sub_group ? 1 : Dimensions;
  template <execution_scope Scope, typename Result>
  using if_part = std::enable_if_t<Scope != execution_scope::root_group, Result>;

public:
  using id_type = id<Dimensions>;
  using range_type = range<Dimensions>;
  using linear_id_type = std::size_t;
  static constexpr int dimensions = Dimensions;
  static constexpr memory_scope fence_scope = memory_scope::device;

  root_group() = delete;

  id_type get_group_id() const noexcept { return {}; }
  id_type get_local_id() const noexcept { return item().get_global_id(); }
  range_type get_group_range() const noexcept { return range_type() + 1; }
  range_type get_local_range() const noexcept { return item().get_global_range(); }
  range_type get_max_local_range() const noexcept { return get_local_range(); }

  std::size_t get_group_linear_id() const noexcept { return 0; }
  std::size_t get_local_linear_id() const noexcept { return item().get_global_linear_id(); }
  std::size_t get_group_linear_range() const noexcept { return 1; }
  std::size_t get_local_linear_range() const noexcept { return get_local_range().size(); }

  bool leader() const noexcept { return get_local_linear_id() == 0; }

  template <execution_scope Scope>
  if_part<Scope, id<dimensions_of<Scope>>> get_id() const noexcept {
    if constexpr (Scope == execution_scope::work_item)
      return get_local_id();
    else if constexpr (Scope == execution_scope::work_group)
      return item().get_group().get_group_id();
    else
      return item().get_group_linear_id() * __spoke_sub_group_count() + __spoke_sub_group_id();
  }
  template <execution_scope Scope>
  if_part<Scope, range<dimensions_of<Scope>>> get_range() const noexcept {
    if constexpr (Scope == execution_scope::work_item)
      return get_local_range();
    else if constexpr (Scope == execution_scope::work_group)
      return item().get_group_range();
    else
      return item().get_group_range().size() * __spoke_sub_group_count();
  }
  template <execution_scope Scope> if_part<Scope, std::size_t> get_linear_id() const noexcept {
    if constexpr (Scope == execution_scope::work_item)
      return get_local_linear_id();
    else
      return sycl::detail::linearize(get_id<Scope>(), get_range<Scope>());
  }
  template <execution_scope Scope> if_part<Scope, std::size_t> get_linear_range() const noexcept {
    return get_range<Scope>().size();
  }

  friend bool operator==(const root_group &, const root_group &) noexcept { return true; }
  friend bool operator!=(const root_group &, const root_group &) noexcept { return false; }

private:
  friend struct sycl::detail::builder;
  constexpr explicit root_group(sycl::detail::calling_item) noexcept {}

  static nd_item<Dimensions> item() noexcept {
    return sycl::detail::builder::current<nd_item<Dimensions>>();
  }
};

template <int Dimensions> group<Dimensions> get_child_group(root_group<Dimensions>) noexcept {
  return sycl::detail::builder::current<group<Dimensions>>();
}
template <int Dimensions> sycl::sub_group get_child_group(group<Dimensions>) noexcept {
  return sycl::detail::builder::current<sycl::sub_group>();
}

namespace this_work_item {
template <int Dimensions> root_group<Dimensions> get_root_group() noexcept {
  return sycl::detail::builder::current<root_group<Dimensions>>();
}
} // namespace this_work_item

namespace this_kernel {
using this_work_item::get_root_group;
} // namespace this_kernel

} // namespace ext::oneapi::experimental

namespace detail {

/// One work-item of each work-group calls this. Together they add 2^31 to a counter, so its top bit
/// turns when the last has come, and the rest is 0 again for the next barrier or launch.
inline void await_other_groups(std::uint32_t groups, bool is_first) noexcept {
  constexpr std::uint32_t turn = 1U << 31;
  constexpr memory_scope scope = memory_scope::device;
  auto *counter = static_cast<std::uint32_t *>(__spoke_root_state());
  // A work-group whose work-item has failed an assertion may never come.
  auto *failures = static_cast<spoke::print::header *>(__spoke_failure_buffer());
  const std::uint32_t share = is_first ? turn - (groups - 1) : 1;
  const std::uint32_t before = atomics::fetch_add(counter, share, memory_order::release, scope);
  while ((atomics::load(counter, memory_order::relaxed, scope) ^ before) < turn &&
         (!failures ||
          atomics::load(&failures->failed_assertions, memory_order::relaxed, scope) == 0)) {
  }
  atomics::fence(memory_order::acquire, scope);
}

} // namespace detail

template <int Dimensions>
void group_barrier(ext::oneapi::experimental::root_group<Dimensions> root,
                   memory_scope scope = memory_scope::device) {
  const group<Dimensions> own = ext::oneapi::experimental::get_child_group(root);
  const bool reaches_further = scope > memory_scope::device;
  if (reaches_further) detail::atomics::fence(memory_order::release, scope);
  __spoke_work_group_barrier();
  // Where work-items share a thread, the runtime allows one work-group.
  if (!__spoke_items_share_thread()) {
    if (own.leader())
      detail::await_other_groups(static_cast<std::uint32_t>(own.get_group_linear_range()),
                                 own.get_group_linear_id() == 0);
    __spoke_work_group_barrier();
  }
  if (reaches_further) detail::atomics::fence(memory_order::acquire, scope);
}

namespace ext::oneapi::experimental {
using sycl::group_barrier; // for calls that do not name a namespace
} // namespace ext::oneapi::experimental

} // namespace sycl
