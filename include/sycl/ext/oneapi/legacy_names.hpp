// What SYCL 2020 took from DPC++'s extensions, under the names that it had there.
#pragma once

#include <sycl/accessor.hpp>
#include <sycl/atomic_ref.hpp>
#include <sycl/detail/array_reduction.hpp>
#include <sycl/ext/oneapi/experimental/forward_progress.hpp>
#include <sycl/joint_algorithms.hpp>

#include <type_traits>

#define SYCL_EXT_ONEAPI_GROUP_ALGORITHMS 1
#define SYCL_EXT_ONEAPI_ND_RANGE_REDUCTIONS 1

namespace sycl {
namespace detail {

template <typename T> inline constexpr bool is_any_pointer = std::is_pointer_v<T>;
template <typename T, access::address_space Space, access::decorated IsDecorated>
inline constexpr bool is_any_pointer<multi_ptr<T, Space, IsDecorated>> = true;

// What the old algorithms take. Programs ask by the detection idiom, so these are constraints.
template <typename T> inline constexpr bool is_old_value = is_number_v<element_t<T>>;
template <typename T> constexpr bool is_old_operand() {
  if constexpr (is_any_pointer<T>)
    return is_old_value<pointee_t<T>>;
  else
    return is_old_value<T>;
}
template <typename... Arguments>
inline constexpr bool are_old_operands =
    ((is_old_operand<Arguments>() || operation_v<Arguments> != operation::other) && ...);
template <typename First, typename... Rest>
inline constexpr bool are_old_votes = is_old_operand<First>();

/// An accessor that discards the old value starts the reduction from the identity.
template <typename T, int Dimensions, access_mode Mode, access::placeholder IsPlaceholder,
          typename Operation, typename Identity>
auto reduction_into(const accessor<T, Dimensions, Mode, target::device, IsPlaceholder> &variable,
                    const Operation &combiner, const Identity &identity) {
  constexpr bool discards =
      Mode == access_mode::discard_write || Mode == access_mode::discard_read_write;
  const property_list properties =
      discards ? property_list(property::reduction::initialize_to_identity()) : property_list();
  if constexpr (Dimensions == 0)
    return detail::make_reduction<T, 0, 1>(variable, combiner, identity, properties);
  else
    return detail::make_array_reduction<T>(variable, variable.get_range(), combiner, identity,
                                           properties);
}

} // namespace detail

// These are the standard entities themselves, so a program may use both namespaces at once.
namespace ext::oneapi {

using sycl::bit_and, sycl::bit_or, sycl::bit_xor, sycl::logical_and, sycl::logical_or;
using sycl::has_known_identity, sycl::has_known_identity_v;
using sycl::known_identity, sycl::known_identity_v;
using sycl::maximum, sycl::minimum, sycl::multiplies, sycl::plus;

using sycl::atomic_fence, sycl::atomic_ref, sycl::reducer, sycl::reduction, sycl::sub_group;
using sycl::memory_order, sycl::memory_order_acq_rel, sycl::memory_order_acquire,
    sycl::memory_order_relaxed, sycl::memory_order_release, sycl::memory_order_seq_cst;
using sycl::memory_scope, sycl::memory_scope_device, sycl::memory_scope_sub_group,
    sycl::memory_scope_system, sycl::memory_scope_work_group, sycl::memory_scope_work_item;

template <typename Accessor, typename BinaryOperation,
          typename = typename Accessor::template accessor_ptr<access::decorated::no>>
auto reduction(const Accessor &variable, BinaryOperation combiner) {
  return sycl::detail::reduction_into(
      variable, combiner,
      sycl::detail::default_identity<typename Accessor::value_type, BinaryOperation>());
}
template <typename Accessor, typename BinaryOperation,
          typename = typename Accessor::template accessor_ptr<access::decorated::no>>
auto reduction(const Accessor &variable, const typename Accessor::value_type &identity,
               BinaryOperation combiner) {
  return sycl::detail::reduction_into(
      variable, combiner, sycl::detail::given_identity<typename Accessor::value_type>{identity});
}

template <typename T, typename BinaryOperation>
auto reduction(span<T, dynamic_extent> variables, BinaryOperation combiner) {
  return sycl::detail::make_array_reduction<T>(
      variables.data(), range<1>(variables.size()), combiner,
      sycl::detail::default_identity<T, BinaryOperation>());
}
template <typename T, typename BinaryOperation,
          sycl::detail::when<!std::is_convertible_v<BinaryOperation, property_list>> = 0>
auto reduction(span<T, dynamic_extent> variables, const sycl::detail::not_deduced<T> &identity,
               BinaryOperation combiner) {
  return sycl::detail::make_array_reduction<T>(variables.data(), range<1>(variables.size()),
                                               combiner, sycl::detail::given_identity<T>{identity});
}

template <typename Group> sycl::detail::if_group<Group, bool> leader(Group g) { return g.leader(); }

template <typename Group, typename T, sycl::detail::when<sycl::detail::is_old_value<T>> = 0>
sycl::detail::if_group<Group, T> broadcast(Group g, T x,
                                           typename Group::linear_id_type local_linear_id = 0) {
  return sycl::group_broadcast(g, x, local_linear_id);
}
template <typename Group, typename T, sycl::detail::when<sycl::detail::is_old_value<T>> = 0>
sycl::detail::if_group<Group, T> broadcast(Group g, T x, typename Group::id_type local_id) {
  return sycl::group_broadcast(g, x, local_id);
}

// One name stands for the algorithm on the work-items' values, and for that on a range of memory.
#define SPOKE_LEGACY_ALGORITHM(name, on_values, takes)                                             \
  template <typename Group, typename First, typename... Rest,                                      \
            sycl::detail::when<sycl::detail::is_any_pointer<First> &&                              \
                               sycl::detail::takes<First, Rest...>> = 0>                           \
  auto name(Group g, First first, Rest... rest)                                                    \
      -> decltype(sycl::joint_##name(g, first, rest...)) {                                         \
    return sycl::joint_##name(g, first, rest...);                                                  \
  }                                                                                                \
  template <typename Group, typename First, typename... Rest,                                      \
            sycl::detail::when<!sycl::detail::is_any_pointer<First> &&                             \
                               sycl::detail::takes<First, Rest...>> = 0>                           \
  auto name(Group g, First first, Rest... rest) -> decltype(sycl::on_values(g, first, rest...)) {  \
    return sycl::on_values(g, first, rest...);                                                     \
  }
SPOKE_LEGACY_ALGORITHM(any_of, any_of_group, are_old_votes)
SPOKE_LEGACY_ALGORITHM(all_of, all_of_group, are_old_votes)
SPOKE_LEGACY_ALGORITHM(none_of, none_of_group, are_old_votes)
SPOKE_LEGACY_ALGORITHM(reduce, reduce_over_group, are_old_operands)
SPOKE_LEGACY_ALGORITHM(exclusive_scan, exclusive_scan_over_group, are_old_operands)
SPOKE_LEGACY_ALGORITHM(inclusive_scan, inclusive_scan_over_group, are_old_operands)
#undef SPOKE_LEGACY_ALGORITHM

} // namespace ext::oneapi

namespace info::device {

/// The size of a kernel that names it: 1 where the device lists that, and else the largest.
struct primary_sub_group_size {
  using return_type = std::size_t;
  static return_type query(const sycl::device &dev) {
    const auto sizes = sub_group_sizes::query(dev);
    return sizes.front() == 1 ? 1 : sizes.begin()[sizes.size() - 1];
  }
};

struct sub_group_independent_forward_progress {
  using return_type = bool;
  static return_type query(const sycl::device &dev) {
    namespace names = ext::oneapi::experimental;
    return sycl::detail::progress_guarantees(dev, names::execution_scope::sub_group).front() ==
           names::forward_progress_guarantee::concurrent;
  }
};

} // namespace info::device

// Some builds define this word as a macro, to choose their SYCL code.
#ifndef ONEAPI
namespace ONEAPI = ext::oneapi;
#endif

} // namespace sycl
