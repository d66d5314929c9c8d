// Where the calling work-item stands, in SYCL's order of dimensions.
#pragma once

#include <spoke/intrinsics.hpp>
#include <sycl/id.hpp>
#include <sycl/range.hpp>

namespace sycl::detail::position {

#define SPOKE_QUERY(type, name)                                                                    \
  template <int Dimensions> type<Dimensions> name() noexcept {                                     \
    if constexpr (Dimensions == 1)                                                                 \
      return {__spoke_##name(0)};                                                                  \
    else if constexpr (Dimensions == 2)                                                            \
      return {__spoke_##name(1), __spoke_##name(0)};                                               \
    else                                                                                           \
      return {__spoke_##name(2), __spoke_##name(1), __spoke_##name(0)};                            \
  }
SPOKE_QUERY(id, global_id) // without the offset
SPOKE_QUERY(range, global_size)
SPOKE_QUERY(id, global_offset)
SPOKE_QUERY(id, local_id)
SPOKE_QUERY(range, local_size)
SPOKE_QUERY(id, group_id)
SPOKE_QUERY(range, group_count)
#undef SPOKE_QUERY

template <int Dimensions> std::size_t local_linear_id() noexcept {
  return detail::linearize(local_id<Dimensions>(), local_size<Dimensions>());
}

template <int Dimensions> std::size_t group_linear_id() noexcept {
  return detail::linearize(group_id<Dimensions>(), group_count<Dimensions>());
}

} // namespace sycl::detail::position

/// Defines the member `name()` and its form for one dimension, in a class that has `Dimensions`.
#define SPOKE_POSITION_QUERY(type, name, query)                                                    \
  type name() const noexcept { return detail::position::query<Dimensions>(); }                     \
  std::size_t name(int dimension) const noexcept { return name()[dimension]; }
