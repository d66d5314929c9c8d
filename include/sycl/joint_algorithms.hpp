// The algorithms that a group runs together on a range of memory.
//
// Each begins with a barrier, so it sees what any of the group's work-items wrote before it.
#pragma once

#include <sycl/group_algorithms.hpp>

#include <cstddef>
#include <type_traits>

namespace sycl {
namespace detail {

template <typename Ptr>
using pointee_t = std::remove_cv_t<std::remove_reference_t<decltype(*std::declval<Ptr>())>>;

/// The combination of `count` elements, of which there is at least one.
template <typename T, typename Group, typename Ptr, typename Operation>
T reduce_elements(Group g, Ptr first, std::size_t count, const Operation &combine) {
  const std::size_t item = g.get_local_linear_id(), items = g.get_local_linear_range();
  detail::barrier<Group>();
  T value = static_cast<T>(first[item < count ? item : 0]);
  for (std::size_t row = items; row < count; row += items)
    if (row + item < count) value = combine(value, static_cast<T>(first[row + item]));
  return collectives::reduce(g, value, combine, count < items ? count : items);
}

/// `carry` comes before the first element if `has_carry`, which an exclusive scan needs.
/// The result may be the input.
template <bool Inclusive, typename Group, typename InPtr, typename OutPtr, typename T,
          typename Operation>
OutPtr scan_elements(Group g, InPtr first, std::size_t count, OutPtr result, T carry,
                     bool has_carry, const Operation &combine) {
  const std::size_t item = g.get_local_linear_id(), items = g.get_local_linear_range();
  detail::barrier<Group>();
  if (__spoke_items_share_thread()) {
    if (item == 0)
      for (std::size_t i = 0; i < count; ++i) {
        const T value = static_cast<T>(first[i]);
        const T next = has_carry || i > 0 ? T(combine(carry, value)) : value;
        result[i] = Inclusive ? next : carry;
        carry = next;
      }
  } else {
    // Each work-item takes a few neighbours, which spares most of the barriers.
    constexpr std::size_t run = 4;
    for (std::size_t row = 0; row < count; row += run * items, has_carry = true) {
      const std::size_t own = row + run * item;
      const auto load = [&](std::size_t k) {
        return own + k < count ? static_cast<T>(first[own + k]) : carry;
      };
      T sums[run] = {load(0), load(1), load(2), load(3)};
      for (std::size_t k = 1; k < run; ++k) sums[k] = combine(sums[k - 1], sums[k]);

      T before = collectives::scan<false>(g, sums[run - 1], combine);
      if (item == 0)
        before = carry;
      else if (has_carry)
        before = combine(carry, before);
      for (std::size_t k = 0; k < run; ++k) {
        if (has_carry || item > 0) sums[k] = combine(before, sums[k]);
        if (own + k < count) result[own + k] = Inclusive ? sums[k] : k ? sums[k - 1] : before;
      }
      carry = collectives::broadcast(g, sums[run - 1], items - 1);
    }
  }
  detail::barrier<Group>();
  return result + count;
}

} // namespace detail

template <typename Group, typename Ptr, typename Predicate>
detail::if_group<Group, bool> joint_any_of(Group g, Ptr first, Ptr last, Predicate pred) {
  const std::size_t count = last - first, items = g.get_local_linear_range();
  detail::barrier<Group>();
  bool found = false;
  for (std::size_t i = g.get_local_linear_id(); i < count && !found; i += items)
    found = static_cast<bool>(pred(first[i]));
  return detail::collectives::any(g, found);
}
template <typename Group, typename Ptr, typename Predicate>
detail::if_group<Group, bool> joint_all_of(Group g, Ptr first, Ptr last, Predicate pred) {
  return !sycl::joint_any_of(g, first, last, [&](auto &&x) { return !pred(x); });
}
template <typename Group, typename Ptr, typename Predicate>
detail::if_group<Group, bool> joint_none_of(Group g, Ptr first, Ptr last, Predicate pred) {
  return !sycl::joint_any_of(g, first, last, pred);
}

template <typename Group, typename Ptr, typename BinaryOperation>
detail::if_group<Group, detail::pointee_t<Ptr>> joint_reduce(Group g, Ptr first, Ptr last,
                                                             BinaryOperation binary_op) {
  using value = detail::pointee_t<Ptr>;
  if (first != last) return detail::reduce_elements<value>(g, first, last - first, binary_op);
  if constexpr (has_known_identity_v<BinaryOperation, value>)
    return known_identity_v<BinaryOperation, value>;
  else
    return value();
}
template <typename Group, typename Ptr, typename T, typename BinaryOperation>
detail::if_group<Group, T> joint_reduce(Group g, Ptr first, Ptr last, T init,
                                        BinaryOperation binary_op) {
  if (first == last) return init;
  return binary_op(init, detail::reduce_elements<T>(g, first, last - first, binary_op));
}

template <typename Group, typename InPtr, typename OutPtr, typename T, typename BinaryOperation>
detail::if_group<Group, OutPtr> joint_exclusive_scan(Group g, InPtr first, InPtr last,
                                                     OutPtr result, T init,
                                                     BinaryOperation binary_op) {
  return detail::scan_elements<false>(g, first, last - first, result, init, true, binary_op);
}
template <typename Group, typename InPtr, typename OutPtr, typename BinaryOperation>
detail::if_group<Group, OutPtr> joint_exclusive_scan(Group g, InPtr first, InPtr last,
                                                     OutPtr result, BinaryOperation binary_op) {
  return sycl::joint_exclusive_scan(
      g, first, last, result, detail::scan_identity<BinaryOperation, detail::pointee_t<OutPtr>>(),
      binary_op);
}

template <typename Group, typename InPtr, typename OutPtr, typename T, typename BinaryOperation>
detail::if_group<Group, OutPtr> joint_inclusive_scan(Group g, InPtr first, InPtr last,
                                                     OutPtr result, BinaryOperation binary_op,
                                                     T init) {
  return detail::scan_elements<true>(g, first, last - first, result, init, true, binary_op);
}
template <typename Group, typename InPtr, typename OutPtr, typename BinaryOperation>
detail::if_group<Group, OutPtr> joint_inclusive_scan(Group g, InPtr first, InPtr last,
                                                     OutPtr result, BinaryOperation binary_op) {
  return detail::scan_elements<true>(g, first, last - first, result, detail::pointee_t<OutPtr>(),
                                     false, binary_op);
}

} // namespace sycl
