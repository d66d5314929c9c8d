// One short interface for work-groups, sub-groups and their members.
#pragma once

#include <sycl/group.hpp>
#include <sycl/sub_group.hpp>

#include <version>
#ifdef __cpp_lib_mdspan
#include <mdspan>
#endif

#define SYCL_KHR_GROUP_INTERFACE 1

namespace sycl::detail {

#ifdef __cpp_lib_mdspan
/// The members that C++23 adds to `Derived`, which has `extents()`.
template <typename Derived, typename Extents> struct with_extents {
  using extents_type = Extents;

  constexpr auto extent(typename Extents::rank_type r) const noexcept {
    return static_cast<const Derived &>(*this).extents().extent(r);
  }
  static constexpr auto rank() noexcept { return Extents::rank(); }
  static constexpr auto rank_dynamic() noexcept { return Extents::rank_dynamic(); }
  static constexpr std::size_t static_extent(typename Extents::rank_type r) noexcept {
    return Extents::static_extent(r);
  }
};

template <typename Derived, typename Index, int Dimensions>
using group_extents = with_extents<Derived, std::dextents<Index, Dimensions>>;
template <typename Derived, typename Index, int Dimensions>
using member_extents =
    with_extents<Derived,
                 std::conditional_t<Dimensions == 1, std::extents<Index, 1>,
                                    std::conditional_t<Dimensions == 2, std::extents<Index, 1, 1>,
                                                       std::extents<Index, 1, 1, 1>>>>;
#else
template <typename Derived, typename Index, int Dimensions> struct group_extents {};
template <typename Derived, typename Index, int Dimensions> struct member_extents {};
#endif

/// Shows `Core`, a sycl::group or sycl::sub_group, through the extension's interface.
template <typename Core>
class group_view
    : public group_extents<group_view<Core>, typename Core::linear_id_type, Core::dimensions> {
public:
  using id_type = typename Core::id_type;
  using linear_id_type = typename Core::linear_id_type;
  using range_type = typename Core::range_type;
  using size_type = linear_id_type;
  static constexpr int dimensions = Core::dimensions;
  static constexpr memory_scope fence_scope = Core::fence_scope;

  operator Core() const noexcept { return core_; }

  id_type id() const noexcept { return core_.get_group_id(); }
  linear_id_type linear_id() const noexcept { return core_.get_group_linear_id(); }
  range_type range() const noexcept { return core_.get_group_range(); }
  size_type size() const noexcept { return core_.get_local_linear_range(); }
#ifdef __cpp_lib_mdspan
  auto extents() const noexcept {
    std::array<size_type, dimensions> sizes;
    for (int r = 0; r < dimensions; ++r) sizes[r] = core_.get_local_range()[r];
    return std::dextents<size_type, dimensions>(sizes);
  }
#endif

  friend bool operator==(const group_view &a, const group_view &b) noexcept {
    return a.core_ == b.core_;
  }
  friend bool operator!=(const group_view &a, const group_view &b) noexcept { return !(a == b); }

protected:
  explicit group_view(const Core &core) noexcept : core_(core) {}

  Core core_;
};

} // namespace sycl::detail

namespace sycl::khr {

template <int Dimensions = 1>
class work_group : public sycl::detail::group_view<group<Dimensions>> {
public:
  work_group(const group<Dimensions> &g) noexcept : work_group::group_view(g) {}
};

class sub_group : public sycl::detail::group_view<sycl::sub_group> {
public:
  sub_group(const sycl::sub_group &sg) noexcept : group_view(sg) {}

  size_type max_size() const noexcept { return core_.get_max_local_range()[0]; }
};

template <typename ParentGroup>
class member_item
    : public sycl::detail::member_extents<member_item<ParentGroup>, typename ParentGroup::size_type,
                                          ParentGroup::dimensions> {
public:
  using id_type = typename ParentGroup::id_type;
  using linear_id_type = typename ParentGroup::linear_id_type;
  using range_type = typename ParentGroup::range_type;
  using size_type = typename ParentGroup::size_type;
  static constexpr int dimensions = ParentGroup::dimensions;
  static constexpr memory_scope fence_scope = memory_scope::work_item;

  id_type id() const noexcept { return id_; }
  linear_id_type linear_id() const noexcept { return sycl::detail::linearize(id_, range_); }
  range_type range() const noexcept { return range_; }
  constexpr size_type size() const noexcept { return 1; }
#ifdef __cpp_lib_mdspan
  constexpr auto extents() const noexcept { return typename member_item::extents_type(); }
#endif

  friend bool operator==(const member_item &a, const member_item &b) noexcept {
    return a.id_ == b.id_ && a.range_ == b.range_;
  }
  friend bool operator!=(const member_item &a, const member_item &b) noexcept { return !(a == b); }

private:
  friend struct sycl::detail::builder;
  template <typename Core>
  explicit member_item(const Core &core) noexcept
      : id_(core.get_local_id()), range_(core.get_local_range()) {}

  id_type id_;
  range_type range_;
};

template <typename Group, typename = typename Group::size_type,
          std::enable_if_t<Group::fence_scope != memory_scope::work_item, int> = 0>
member_item<Group> get_member_item(const Group &g) noexcept {
  using core = std::conditional_t<std::is_same_v<Group, sub_group>, sycl::sub_group,
                                  group<Group::dimensions>>;
  return sycl::detail::builder::make<member_item<Group>>(static_cast<core>(g));
}

template <typename Group, typename = typename Group::size_type>
bool leader_of([[maybe_unused]] const Group &g) noexcept {
  if constexpr (Group::fence_scope == memory_scope::work_item)
    return true;
  else
    return khr::get_member_item(g).linear_id() == 0;
}

} // namespace sycl::khr
