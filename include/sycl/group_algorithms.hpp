// The group functions and algorithms on values that the work-items hold.
#pragma once

#include <sycl/detail/collectives.hpp>
#include <sycl/functional.hpp>

namespace sycl {
namespace detail {

template <typename Group, typename Result>
using if_sub_group = std::enable_if_t<is_group_v<Group> && is_sub_group<Group>, Result>;

/// What an exclusive scan starts from when it is given no initial value.
template <typename Operation, typename T> constexpr T scan_identity() {
  if constexpr (has_known_identity_v<Operation, T>) {
    return known_identity_v<Operation, T>;
  } else if constexpr (operation_v<Operation> == operation::plus) {
    return T();
  } else {
    static_assert(operation_v<Operation> != operation::other && is_number_v<element_t<T>>,
                  "this operation has no known identity, so the scan needs an initial value");
    return T(identity_of<element_t<T>>(operation_v<Operation>));
  }
}

} // namespace detail

template <typename Group, typename T>
detail::if_group<Group, T> group_broadcast(Group g, T x,
                                           typename Group::linear_id_type local_linear_id = 0) {
  return detail::collectives::broadcast(g, x, local_linear_id);
}
template <typename Group, typename T>
detail::if_group<Group, T> group_broadcast(Group g, T x, typename Group::id_type local_id) {
  return detail::collectives::broadcast(g, x, detail::linearize(local_id, g.get_local_range()));
}

template <typename Group> detail::if_group<Group, bool> any_of_group(Group g, bool pred) {
  return detail::collectives::any(g, pred);
}
template <typename Group> detail::if_group<Group, bool> all_of_group(Group g, bool pred) {
  return !detail::collectives::any(g, !pred);
}
template <typename Group> detail::if_group<Group, bool> none_of_group(Group g, bool pred) {
  return !detail::collectives::any(g, pred);
}

#define SPOKE_VOTE(name)                                                                           \
  template <typename Group, typename T, typename Predicate>                                        \
  detail::if_group<Group, bool> name(Group g, T x, Predicate pred) {                               \
    return sycl::name(g, static_cast<bool>(pred(x)));                                              \
  }
SPOKE_VOTE(any_of_group)
SPOKE_VOTE(all_of_group)
SPOKE_VOTE(none_of_group)
#undef SPOKE_VOTE

template <typename Group, typename T>
detail::if_sub_group<Group, T> shift_group_left(Group g, T x,
                                                typename Group::linear_id_type delta = 1) {
  return detail::collectives::shuffle(detail::collectives::lanes_of(g), x,
                                      g.get_local_linear_id() + delta);
}
template <typename Group, typename T>
detail::if_sub_group<Group, T> shift_group_right(Group g, T x,
                                                 typename Group::linear_id_type delta = 1) {
  return detail::collectives::shuffle(detail::collectives::lanes_of(g), x,
                                      g.get_local_linear_id() - delta);
}
template <typename Group, typename T>
detail::if_sub_group<Group, T> permute_group_by_xor(Group g, T x,
                                                    typename Group::linear_id_type mask) {
  return detail::collectives::shuffle(detail::collectives::lanes_of(g), x,
                                      g.get_local_linear_id() ^ mask);
}
template <typename Group, typename T>
detail::if_sub_group<Group, T> select_from_group(Group g, T x,
                                                 typename Group::id_type remote_local_id) {
  return detail::collectives::shuffle(detail::collectives::lanes_of(g), x, remote_local_id[0]);
}

template <typename Group, typename T, typename BinaryOperation>
detail::if_group<Group, T> reduce_over_group(Group g, T x, BinaryOperation binary_op) {
  return detail::collectives::reduce(g, x, binary_op);
}
template <typename Group, typename V, typename T, typename BinaryOperation>
detail::if_group<Group, T> reduce_over_group(Group g, V x, T init, BinaryOperation binary_op) {
  return binary_op(init, detail::collectives::reduce(g, static_cast<T>(x), binary_op));
}

template <typename Group, typename V, typename T, typename BinaryOperation>
detail::if_group<Group, T> exclusive_scan_over_group(Group g, V x, T init,
                                                     BinaryOperation binary_op) {
  const T before = detail::collectives::scan<false>(g, static_cast<T>(x), binary_op);
  return g.leader() ? init : T(binary_op(init, before));
}
template <typename Group, typename T, typename BinaryOperation>
detail::if_group<Group, T> exclusive_scan_over_group(Group g, T x, BinaryOperation binary_op) {
  const T before = detail::collectives::scan<false>(g, x, binary_op);
  return g.leader() ? detail::scan_identity<BinaryOperation, T>() : before;
}

template <typename Group, typename T, typename BinaryOperation>
detail::if_group<Group, T> inclusive_scan_over_group(Group g, T x, BinaryOperation binary_op) {
  return detail::collectives::scan<true>(g, x, binary_op);
}
template <typename Group, typename V, typename T, typename BinaryOperation>
detail::if_group<Group, T> inclusive_scan_over_group(Group g, V x, BinaryOperation binary_op,
                                                     T init) {
  return binary_op(init, detail::collectives::scan<true>(g, static_cast<T>(x), binary_op));
}

} // namespace sycl
