// Moves a block of memory into the variables of a group's work-items, and back.
//
// Each function begins and ends with a barrier, so one work-item's elements may be another's in the
// access before it or after it.
#pragma once

#include <sycl/ext/oneapi/properties/properties.hpp>
#include <sycl/group.hpp>
#include <sycl/span.hpp>

#include <cstddef>
#include <type_traits>

#define SYCL_EXT_ONEAPI_GROUP_LOAD_STORE 1

namespace sycl {
namespace ext::oneapi::experimental {

enum class data_placement_enum { blocked, striped };

SPOKE_CONSTANT_PROPERTY(data_placement, data_placement_enum)
inline constexpr auto data_placement_blocked = data_placement<data_placement_enum::blocked>;
inline constexpr auto data_placement_striped = data_placement<data_placement_enum::striped>;

SPOKE_CONSTANT_PROPERTY(alignment, int)

// Two promises that no target has a use for.
struct contiguous_memory_key : sycl::detail::property_key {
  using value_t = property_value<contiguous_memory_key>;
};
struct full_group_key : sycl::detail::property_key {
  using value_t = property_value<full_group_key>;
};
inline constexpr contiguous_memory_key::value_t contiguous_memory{};
inline constexpr full_group_key::value_t full_group{};

} // namespace ext::oneapi::experimental

namespace detail {

template <typename Iterator> using iterated_t = typename std::iterator_traits<Iterator>::value_type;

template <typename T>
inline constexpr bool is_block_element =
    std::is_trivially_copyable_v<T> && std::is_default_constructible_v<T>;

template <typename Group, typename From, typename To, typename Properties>
using if_block_moves =
    std::enable_if_t<is_group_v<Group> && Group::fence_scope <= memory_scope::work_group &&
                     std::is_convertible_v<From, To> && is_block_element<From> &&
                     is_block_element<To> &&
                     ext::oneapi::experimental::is_property_list_v<Properties>>;

/// Calls `move(i, element)` for each of the `Count` elements of the block that are the caller's.
template <std::size_t Count, typename Properties, typename Group, typename Iterator, typename Move>
void move_block(Group g, Iterator block, const Move &move) {
  namespace names = ext::oneapi::experimental;
  static_assert(Count != dynamic_extent, "a group moves a span whose extent is a constant");
  if constexpr (Properties::template has_property<names::alignment_key>()) {
    static_assert(std::is_pointer_v<Iterator>, "the alignment property needs a pointer");
    constexpr int bytes = Properties::template get_property<names::alignment_key>().value;
    block = static_cast<Iterator>(__builtin_assume_aligned(block, bytes));
  }
  bool striped = false;
  if constexpr (Properties::template has_property<names::data_placement_key>())
    striped = Properties::template get_property<names::data_placement_key>() ==
              names::data_placement_striped;

  const std::size_t item = g.get_local_linear_id(), items = g.get_local_linear_range();
  detail::barrier<Group>();
  for (std::size_t i = 0; i < Count; ++i)
    move(i, block[striped ? item + items * i : item * Count + i]);
  detail::barrier<Group>();
}

} // namespace detail

namespace ext::oneapi::experimental {

template <typename Group, typename InputIteratorT, typename OutputT, std::size_t N,
          typename Properties = empty_properties_t>
sycl::detail::if_block_moves<Group, sycl::detail::iterated_t<InputIteratorT>, OutputT, Properties>
group_load(Group g, InputIteratorT in_iter, span<OutputT, N> out, Properties = {}) {
  sycl::detail::move_block<N, Properties>(
      g, in_iter,
      [&](std::size_t i, const sycl::detail::iterated_t<InputIteratorT> &x) { out[i] = x; });
}

template <typename Group, typename InputIteratorT, typename OutputT, int N,
          typename Properties = empty_properties_t>
sycl::detail::if_block_moves<Group, sycl::detail::iterated_t<InputIteratorT>, OutputT, Properties>
group_load(Group g, InputIteratorT in_iter, vec<OutputT, N> &out, Properties properties = {}) {
  experimental::group_load(g, in_iter, span<OutputT, N>(&out[0], N), properties);
}

template <typename Group, typename InputIteratorT, typename OutputT,
          typename Properties = empty_properties_t>
sycl::detail::if_block_moves<Group, sycl::detail::iterated_t<InputIteratorT>, OutputT, Properties>
group_load(Group g, InputIteratorT in_iter, OutputT &out, Properties properties = {}) {
  experimental::group_load(g, in_iter, span<OutputT, 1>(__builtin_addressof(out), 1), properties);
}

template <typename Group, typename InputT, std::size_t N, typename OutputIteratorT,
          typename Properties = empty_properties_t>
sycl::detail::if_block_moves<Group, std::remove_const_t<InputT>,
                             sycl::detail::iterated_t<OutputIteratorT>, Properties>
group_store(Group g, span<InputT, N> in, OutputIteratorT out_iter, Properties = {}) {
  sycl::detail::move_block<N, Properties>(g, out_iter,
                                          [&](std::size_t i, auto &&element) { element = in[i]; });
}

template <typename Group, typename InputT, int N, typename OutputIteratorT,
          typename Properties = empty_properties_t>
sycl::detail::if_block_moves<Group, InputT, sycl::detail::iterated_t<OutputIteratorT>, Properties>
group_store(Group g, const vec<InputT, N> &in, OutputIteratorT out_iter,
            Properties properties = {}) {
  experimental::group_store(g, span<const InputT, N>(&in[0], N), out_iter, properties);
}

template <typename Group, typename InputT, typename OutputIteratorT,
          typename Properties = empty_properties_t>
sycl::detail::if_block_moves<Group, InputT, sycl::detail::iterated_t<OutputIteratorT>, Properties>
group_store(Group g, const InputT &in, OutputIteratorT out_iter, Properties properties = {}) {
  experimental::group_store(g, span<const InputT, 1>(__builtin_addressof(in), 1), out_iter,
                            properties);
}

} // namespace ext::oneapi::experimental
} // namespace sycl
