// Describes a reduction variable to parallel_for.
#pragma once

#include <sycl/detail/reduction_launch.hpp>
#include <sycl/exception.hpp>
#include <sycl/property_list.hpp>
#include <sycl/span.hpp>

namespace sycl {

template <typename, int, typename> class buffer;

namespace property::reduction {
class initialize_to_identity {};
} // namespace property::reduction

template <> struct is_property<property::reduction::initialize_to_identity> : std::true_type {};

namespace detail {

template <typename T> using not_deduced = std::enable_if_t<true, T>;

template <typename T, typename Operation>
using default_identity = std::conditional_t<has_known_identity_v<Operation, T>,
                                            implied_identity<T, Operation>, no_identity>;

template <typename T, int Dimensions, std::size_t Extent, typename Target, typename Operation,
          typename Identity>
reduction_variable<T, Dimensions, Extent, Target, Operation, Identity>
make_reduction(const Target &target, const Operation &combiner, const Identity &identity,
               const property_list &properties) {
  static_assert(Extent != dynamic_extent, "a reduction needs a span whose extent is a constant");
  const bool overwrites = properties.has_property<property::reduction::initialize_to_identity>();
  if (overwrites && std::is_same_v<Identity, no_identity>)
    throw exception(errc::invalid, "initialize_to_identity needs an identity, and this "
                                   "reduction's operation has no known one. Pass it to "
                                   "sycl::reduction, before the operation.");
  return {target, combiner, identity, overwrites};
}

template <typename Buffer> auto reduction_accessor(Buffer &variable, handler &commands) {
  if (variable.size() != 1)
    throw exception(errc::invalid, "the buffer of a reduction must have exactly one element. To "
                                   "reduce an array, pass a sycl::span of USM.");
  return variable.template get_access<access_mode::read_write>(commands);
}

} // namespace detail

template <typename T, int Dimensions, typename Allocator, typename BinaryOperation>
auto reduction(buffer<T, Dimensions, Allocator> vars, handler &cgh, BinaryOperation combiner,
               const property_list &propList = {}) {
  return detail::make_reduction<T, 0, 1>(detail::reduction_accessor(vars, cgh), combiner,
                                         detail::default_identity<T, BinaryOperation>(), propList);
}

template <typename T, typename BinaryOperation>
auto reduction(T *var, BinaryOperation combiner, const property_list &propList = {}) {
  return detail::make_reduction<T, 0, 1>(var, combiner,
                                         detail::default_identity<T, BinaryOperation>(), propList);
}

template <typename T, std::size_t Extent, typename BinaryOperation>
auto reduction(span<T, Extent> vars, BinaryOperation combiner, const property_list &propList = {}) {
  return detail::make_reduction<T, 1, Extent>(
      vars.data(), combiner, detail::default_identity<T, BinaryOperation>(), propList);
}

// A property is never the operation, though it can stand in that place of the forms above.
template <typename T, int Dimensions, typename Allocator, typename BinaryOperation,
          detail::when<!std::is_convertible_v<BinaryOperation, property_list>> = 0>
auto reduction(buffer<T, Dimensions, Allocator> vars, handler &cgh,
               const detail::not_deduced<T> &identity, BinaryOperation combiner,
               const property_list &propList = {}) {
  return detail::make_reduction<T, 0, 1>(detail::reduction_accessor(vars, cgh), combiner,
                                         detail::given_identity<T>{identity}, propList);
}

template <typename T, typename BinaryOperation,
          detail::when<!std::is_convertible_v<BinaryOperation, property_list>> = 0>
auto reduction(T *var, const detail::not_deduced<T> &identity, BinaryOperation combiner,
               const property_list &propList = {}) {
  return detail::make_reduction<T, 0, 1>(var, combiner, detail::given_identity<T>{identity},
                                         propList);
}

template <typename T, std::size_t Extent, typename BinaryOperation,
          detail::when<!std::is_convertible_v<BinaryOperation, property_list>> = 0>
auto reduction(span<T, Extent> vars, const detail::not_deduced<T> &identity,
               BinaryOperation combiner, const property_list &propList = {}) {
  return detail::make_reduction<T, 1, Extent>(vars.data(), combiner,
                                              detail::given_identity<T>{identity}, propList);
}

} // namespace sycl
