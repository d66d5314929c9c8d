// Calls the user's function object in whichever form it takes its arguments.
#pragma once

#include <sycl/detail/builder.hpp>
#include <sycl/item.hpp>

#include <type_traits>
#include <utility>

namespace sycl {
class kernel_handler;
} // namespace sycl

namespace sycl::detail {

template <typename Void, typename Function, typename... Arguments>
inline constexpr bool is_callable = false;
template <typename Function, typename... Arguments>
inline constexpr bool
    is_callable<decltype(void(std::declval<Function &>()(std::declval<Arguments>()...))), Function,
                Arguments...> = true;

/// Asking about a generic lambda instantiates it, so the plain form is tried alone first.
template <typename Function, typename... Arguments> constexpr bool accepts_as_given() {
  if constexpr (is_callable<void, Function, Arguments...>)
    return true;
  else
    return is_callable<void, Function, Arguments..., kernel_handler>;
}

/// The same, but the function may also bind references that are not const to its arguments.
template <typename Function, typename... Arguments> constexpr bool accepts() {
  if constexpr (accepts_as_given<Function, Arguments...>())
    return true;
  else
    return accepts_as_given<Function, Arguments &...>();
}

/// Appends a kernel_handler if the function wants one. A call operator that is not const, as
/// SYCL 1.2.1 allowed, runs on the work-item's own copy.
template <typename Function, typename... Arguments>
void call_kernel(Function &function, Arguments &&...arguments) {
  using mutable_function = std::remove_const_t<Function>;
  if constexpr (is_callable<void, Function, Arguments...>) {
    function(static_cast<Arguments &&>(arguments)...);
  } else if constexpr (is_callable<void, Function, Arguments..., kernel_handler>) {
    using dependent_handler = std::conditional_t<true, kernel_handler, Function>;
    function(static_cast<Arguments &&>(arguments)..., builder::make<dependent_handler>());
  } else if constexpr (accepts<Function, Arguments...>()) {
    detail::call_kernel(function, arguments...);
  } else if constexpr (accepts<mutable_function, Arguments...>()) {
    mutable_function copy = function;
    detail::call_kernel(copy, static_cast<Arguments &&>(arguments)...);
  } else {
    static_assert(accepts<mutable_function, Arguments...>(),
                  "the kernel does not take the arguments of this kind of launch: nothing for "
                  "single_task, an item or id for a range, an nd_item for an nd_range, a group for "
                  "parallel_for_work_group, and then a reference for each reduction");
  }
}

/// Calls a kernel over a plain range. `index` includes the offset.
template <typename Function, int Dimensions, typename... Reducers>
void call_range_kernel(const Function &function, const id<Dimensions> &index,
                       const range<Dimensions> &extent, const id<Dimensions> &offset,
                       Reducers &...reducers) {
  if constexpr (accepts<Function, item<Dimensions, true>, Reducers &...>())
    detail::call_kernel(function, builder::make<item<Dimensions, true>>(index, extent, offset),
                        reducers...);
  else if constexpr (accepts<Function, item<Dimensions, false>, Reducers &...>())
    detail::call_kernel(function, builder::make<item<Dimensions, false>>(index, extent, offset),
                        reducers...);
  else
    detail::call_kernel(function, id<Dimensions>(index), reducers...);
}

} // namespace sycl::detail
