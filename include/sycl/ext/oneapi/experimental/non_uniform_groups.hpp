// Parts of a sub-group, which all the group functions and algorithms take.
//
// Lanes of several parts may come to one call together, so each part names its own lanes.
#pragma once

#include <sycl/group_algorithms.hpp>

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#define SYCL_EXT_ONEAPI_NON_UNIFORM_GROUPS 1
#define SYCL_EXT_ONEAPI_TANGLE 1

namespace sycl {
namespace detail::collectives {

// Two more sets of lanes: all_lanes describes their members.

/// The aligned run of `Size` lanes in which the caller is.
template <std::uint32_t Size> struct adjacent_lanes {
  static std::uint32_t width() noexcept { return Size; }
  static std::uint32_t size() noexcept { return Size; }
  static std::uint64_t mask() noexcept { return low_bits(Size) << lane_at(0); }
  static std::uint32_t own_index() noexcept { return __spoke_lane_id() % Size; }
  static std::uint32_t lane_at(std::uint32_t index) noexcept {
    return __spoke_lane_id() / Size * Size + index % Size;
  }
};

/// The lanes whose bits are set, of which the caller's is one.
struct scattered_lanes {
  std::uint64_t bits;

  static std::uint32_t width() noexcept { return __spoke_sub_group_width(); }
  std::uint32_t size() const noexcept { return __builtin_popcountll(bits); }
  std::uint64_t mask() const noexcept { return bits; }
  std::uint32_t own_index() const noexcept {
    return __builtin_popcountll(bits & low_bits(__spoke_lane_id()));
  }
  /// Finds the bit by bisection. The leader's takes one instruction, where the index is a constant.
  std::uint32_t lane_at(std::uint32_t index) const noexcept {
    std::uint32_t lane = 0, left = index;
    for (std::uint32_t half = width() / 2; half > 0; half /= 2) {
      const std::uint32_t below = __builtin_popcount((bits >> lane) & low_bits(half));
      lane += left >= below ? half : 0;
      left -= left >= below ? below : 0;
    }
    return index == 0 ? __builtin_ctzll(bits) : lane;
  }
};

} // namespace detail::collectives

namespace detail {

struct user_constructed_group {};

template <std::size_t Size>
inline constexpr bool is_chunk_size = Size > 0 && (Size & (Size - 1)) == 0;

/// Part number `index` of the `count` into which a parent group was divided.
template <typename Lanes> class sub_group_part : public user_constructed_group {
public:
  using id_type = id<1>;
  using range_type = range<1>;
  using linear_id_type = std::uint32_t;
  static constexpr int dimensions = 1;
  static constexpr memory_scope fence_scope = memory_scope::sub_group;

  id_type get_group_id() const noexcept { return get_group_linear_id(); }
  id_type get_local_id() const noexcept { return get_local_linear_id(); }
  range_type get_group_range() const noexcept { return get_group_linear_range(); }
  range_type get_local_range() const noexcept { return get_local_linear_range(); }

  linear_id_type get_group_linear_id() const noexcept { return index_; }
  linear_id_type get_local_linear_id() const noexcept { return lanes_.own_index(); }
  linear_id_type get_group_linear_range() const noexcept { return count_; }
  linear_id_type get_local_linear_range() const noexcept { return lanes_.size(); }

  bool leader() const noexcept { return get_local_linear_id() == 0; }

protected:
  friend struct builder;
  sub_group_part(Lanes lanes, std::uint32_t index, std::uint32_t count) noexcept
      : lanes_(lanes), index_(index), count_(count) {}

private:
  template <typename Group> friend auto collectives::lanes_of(const Group &) noexcept;

  Lanes lanes_;
  std::uint32_t index_, count_;
};

using scattered_part = sub_group_part<collectives::scattered_lanes>;

/// The lanes that control flow has brought here together, as the only part of their parent.
template <typename Group> Group present_lanes() noexcept {
  return builder::make<Group>(collectives::scattered_lanes{__spoke_ballot(true)}, 0u, 1u);
}

} // namespace detail

namespace ext::oneapi::experimental {

template <int Dimensions> class root_group;

template <typename ParentGroup> class fragment : public sycl::detail::scattered_part {
  using sub_group_part::sub_group_part;
};

template <typename ParentGroup> class tangle : public sycl::detail::scattered_part {
  using sub_group_part::sub_group_part;
};

template <std::size_t ChunkSize, typename ParentGroup>
class chunk
    : public sycl::detail::sub_group_part<sycl::detail::collectives::adjacent_lanes<ChunkSize>> {
  static_assert(sycl::detail::is_chunk_size<ChunkSize>, "the size of a chunk is a power of two");
  using chunk::sub_group_part::sub_group_part;

public:
  operator fragment<ParentGroup>() const noexcept {
    namespace collectives = sycl::detail::collectives;
    return sycl::detail::builder::make<fragment<ParentGroup>>(
        collectives::scattered_lanes{collectives::lanes_of(*this).mask()},
        this->get_group_linear_id(), this->get_group_linear_range());
  }
};

/// The earlier revision has a type of its own where the later has a fragment.
class opportunistic_group : public fragment<sub_group> {
  using fragment::fragment;
};

template <typename T>
struct is_user_constructed_group
    : std::is_convertible<std::add_pointer_t<T>, const sycl::detail::user_constructed_group *> {};
template <typename T>
inline constexpr bool is_user_constructed_group_v = is_user_constructed_group<T>::value;

template <typename T>
struct is_fixed_topology_group
    : std::bool_constant<is_group_v<T> && !is_user_constructed_group_v<T>> {};
template <int Dimensions>
struct is_fixed_topology_group<root_group<Dimensions>> : std::true_type {};
template <typename T>
inline constexpr bool is_fixed_topology_group_v = is_fixed_topology_group<T>::value;

} // namespace ext::oneapi::experimental

namespace detail {

// The parents that each way of dividing takes.
template <typename Group>
inline constexpr bool has_fragments =
    std::is_same_v<Group, sub_group> ||
    std::is_same_v<Group, ext::oneapi::experimental::opportunistic_group>;
template <typename Parent>
inline constexpr bool has_fragments<ext::oneapi::experimental::fragment<Parent>> = true;

template <typename Group> inline constexpr bool has_chunks = std::is_same_v<Group, sub_group>;
template <std::size_t Size, typename Parent>
inline constexpr bool has_chunks<ext::oneapi::experimental::chunk<Size, Parent>> = true;

} // namespace detail

namespace ext::oneapi::experimental {

template <typename ParentGroup, sycl::detail::when<sycl::detail::has_fragments<ParentGroup>> = 0>
fragment<ParentGroup> binary_partition(ParentGroup parent, bool predicate) {
  namespace collectives = sycl::detail::collectives;
  __spoke_sub_group_barrier();
  const std::uint64_t yes = __spoke_ballot(predicate), no = __spoke_ballot(!predicate);
  return sycl::detail::builder::make<fragment<ParentGroup>>(
      collectives::scattered_lanes{(predicate ? yes : no) & collectives::lanes_of(parent).mask()},
      std::uint32_t{predicate}, 2u);
}

template <std::size_t ChunkSize, typename ParentGroup,
          sycl::detail::when<sycl::detail::has_chunks<ParentGroup> &&
                             sycl::detail::is_chunk_size<ChunkSize>> = 0>
chunk<ChunkSize, ParentGroup> chunked_partition(ParentGroup parent) {
  // Widths are constants to each target, so this costs nothing where it holds.
  const bool fits = ChunkSize <= sycl::detail::collectives::lanes_of(parent).width();
  assert(fits && "a chunk is larger than its parent: give the kernel a reqd_sub_group_size");
  if (!fits) __builtin_trap();
  __spoke_sub_group_barrier();
  constexpr std::uint32_t size = ChunkSize;
  return sycl::detail::builder::make<chunk<ChunkSize, ParentGroup>>(
      sycl::detail::collectives::adjacent_lanes<size>(), parent.get_local_linear_id() / size,
      parent.get_local_linear_range() / size);
}

template <typename ParentGroup>
std::enable_if_t<std::is_same_v<ParentGroup, sub_group>, tangle<ParentGroup>>
entangle(ParentGroup) {
  __spoke_sub_group_barrier();
  return sycl::detail::present_lanes<tangle<ParentGroup>>();
}

namespace this_work_item {
inline fragment<sub_group> get_opportunistic_group() noexcept {
  return sycl::detail::present_lanes<fragment<sub_group>>();
}
} // namespace this_work_item

// The earlier revision's names.

template <typename ParentGroup> using ballot_group = fragment<ParentGroup>;
template <std::size_t PartitionSize, typename ParentGroup>
using fixed_size_group = chunk<PartitionSize, ParentGroup>;
template <typename ParentGroup> using tangle_group = tangle<ParentGroup>;

template <typename Group>
auto get_ballot_group(Group group, bool predicate)
    -> decltype(experimental::binary_partition(group, predicate)) {
  return experimental::binary_partition(group, predicate);
}
template <std::size_t PartitionSize, typename Group>
auto get_fixed_size_group(Group group)
    -> decltype(experimental::chunked_partition<PartitionSize>(group)) {
  return experimental::chunked_partition<PartitionSize>(group);
}
template <typename Group>
auto get_tangle_group(Group group) -> decltype(experimental::entangle(group)) {
  return experimental::entangle(group);
}

namespace this_kernel {
inline opportunistic_group get_opportunistic_group() noexcept {
  return sycl::detail::present_lanes<opportunistic_group>();
}
} // namespace this_kernel

} // namespace ext::oneapi::experimental

template <typename Parent>
struct is_group<ext::oneapi::experimental::fragment<Parent>> : std::true_type {};
template <typename Parent>
struct is_group<ext::oneapi::experimental::tangle<Parent>> : std::true_type {};
template <std::size_t Size, typename Parent>
struct is_group<ext::oneapi::experimental::chunk<Size, Parent>> : std::true_type {};
template <> struct is_group<ext::oneapi::experimental::opportunistic_group> : std::true_type {};

} // namespace sycl
