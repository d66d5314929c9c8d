// A work-group, and the barrier of either kind of group.
#pragma once

#include <sycl/detail/atomic_operations.hpp>
#include <sycl/detail/config.hpp>
#include <sycl/device_event.hpp>
#include <sycl/sub_group.hpp>

#include <type_traits>

namespace sycl {

/// In a kernel it always describes the calling work-item's work-group, which lets the compiler see
/// what is the same for all work-items. Its data serves comparisons, and copies on the host.
template <int Dimensions = 1> class group : public detail::work_group_copies<Dimensions> {
public:
  using id_type = id<Dimensions>;
  using range_type = range<Dimensions>;
  using linear_id_type = std::size_t;
  static constexpr int dimensions = Dimensions;
  static constexpr memory_scope fence_scope = memory_scope::work_group;

  group() = delete;

#define SPOKE_KEPT_QUERY(type, name, query, kept)                                                  \
  type name() const noexcept {                                                                     \
    return __spoke_on_device() ? detail::position::query<Dimensions>() : (kept);                   \
  }                                                                                                \
  std::size_t name(int dimension) const noexcept { return name()[dimension]; }
  SPOKE_KEPT_QUERY(id_type, get_group_id, group_id, id_)
  SPOKE_KEPT_QUERY(range_type, get_local_range, local_size, size_)
  SPOKE_KEPT_QUERY(range_type, get_group_range, group_count, count_)
  // SYCL 1.2.1.
  SPOKE_KEPT_QUERY(id_type, get_id, group_id, id_)
  SPOKE_KEPT_QUERY(range_type, get_global_range, global_size, (size_ * count_))
#undef SPOKE_KEPT_QUERY
  SPOKE_POSITION_QUERY(id_type, get_local_id, local_id)
  range_type get_max_local_range() const noexcept { return get_local_range(); }
  std::size_t operator[](int dimension) const noexcept { return get_group_id(dimension); }

  std::size_t get_group_linear_id() const noexcept {
    return detail::linearize(get_group_id(), get_group_range());
  }
  std::size_t get_local_linear_id() const noexcept {
    return detail::position::local_linear_id<Dimensions>();
  }
  std::size_t get_group_linear_range() const noexcept { return get_group_range().size(); }
  std::size_t get_local_linear_range() const noexcept { return get_local_range().size(); }

  bool leader() const noexcept { return get_local_linear_id() == 0; }

  // Defined in sycl/h_item.hpp.
  template <typename Function> void parallel_for_work_item(const Function &function) const noexcept;
  template <typename Function>
  void parallel_for_work_item(range_type logical_range, const Function &function) const noexcept;

  // SYCL 1.2.1.
  std::size_t get_linear_id() const noexcept { return get_group_linear_id(); }
  template <access_mode = access_mode::read_write>
  void mem_fence(access::fence_space space = access::fence_space::global_and_local) const noexcept {
    detail::atomics::fence(memory_order::acq_rel, space == access::fence_space::local_space
                                                      ? memory_scope::work_group
                                                      : memory_scope::device);
  }

  friend bool operator==(const group &a, const group &b) noexcept {
    return a.id_ == b.id_ && a.size_ == b.size_ && a.count_ == b.count_;
  }
  friend bool operator!=(const group &a, const group &b) noexcept { return !(a == b); }

private:
  friend struct detail::builder;
  explicit group(detail::calling_item) noexcept
      : id_(detail::position::group_id<Dimensions>()),
        size_(detail::position::local_size<Dimensions>()),
        count_(detail::position::group_count<Dimensions>()) {}

  id_type id_;
  range_type size_, count_;
};

template <typename T> struct is_group : std::false_type {};
template <int Dimensions> struct is_group<group<Dimensions>> : std::true_type {};
template <> struct is_group<sub_group> : std::true_type {};
template <typename T> inline constexpr bool is_group_v = is_group<T>::value;

namespace detail {

template <typename Group, typename Result>
using if_group = std::enable_if_t<is_group_v<Group>, Result>;

/// Also true of a part of a sub-group.
template <typename Group>
inline constexpr bool is_sub_group = Group::fence_scope == memory_scope::sub_group;

template <typename Group> void barrier() noexcept {
  if constexpr (is_sub_group<Group>)
    __spoke_sub_group_barrier();
  else
    __spoke_work_group_barrier();
}

} // namespace detail

template <typename Group> detail::if_group<Group, void> group_barrier(Group) {
  detail::barrier<Group>();
}

template <typename Group> detail::if_group<Group, void> group_barrier(Group, memory_scope scope) {
  const bool reaches_further = scope > Group::fence_scope;
  if (reaches_further) detail::atomics::fence(memory_order::release, scope);
  detail::barrier<Group>();
  if (reaches_further) detail::atomics::fence(memory_order::acquire, scope);
}

} // namespace sycl
