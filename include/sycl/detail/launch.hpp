// Wraps the user's function object in the body of a kernel, and makes that a handler's command.
#pragma once

#include <sycl/detail/handler_core.hpp>
#include <sycl/detail/kernel_call.hpp>
#include <sycl/detail/kernel_entry.hpp>
#include <sycl/detail/work_item_position.hpp>
#include <sycl/nd_range.hpp>

#include <type_traits>

namespace sycl {
template <int Dimensions> class group;
template <int Dimensions> class nd_item;

namespace ext::oneapi::experimental {
template <typename Values> class properties;
/// A function object gives its kernel properties through a member `get(properties_tag)`.
struct properties_tag {};
} // namespace ext::oneapi::experimental
} // namespace sycl

namespace sycl::detail {

/// The name of a kernel that the user did not name.
class unnamed_kernel;

// What a kernel runs over, where that is neither a range nor an nd_range.
struct one_item {};
template <int Dimensions> struct offset_range {
  range<Dimensions> extent;
  id<Dimensions> offset;
};
template <int Dimensions> struct work_groups {
  range<Dimensions> count;
  /// Programs that name no size count on one work-item, as other implementations give them.
  range<Dimensions> size = range<Dimensions>() + 1;
  bool is_size_given = false;
};

template <typename Name, typename Function>
using user_name = std::conditional_t<std::is_same_v<Name, unnamed_kernel>, Function, Name>;

template <int Dimensions>
launch_shape shape_of(const range<Dimensions> &global, const range<Dimensions> &local = {},
                      const id<Dimensions> &offset = {}) {
  launch_shape shape;
  const bool has_groups = local != range<Dimensions>();
  if (has_groups) shape.local[1] = shape.local[2] = 1;
  for (int axis = 0; axis < Dimensions; ++axis) {
    shape.global[axis] = global[Dimensions - 1 - axis];
    shape.local[axis] = local[Dimensions - 1 - axis];
    shape.offset[axis] = offset[Dimensions - 1 - axis];
  }
  return shape;
}

// Each of these bodies has the bytes of its function object, so none is ever constructed.

template <typename Function> struct single_task_body {
  Function function;
  void operator()() const { detail::call_kernel(function); }
};

template <typename Function, int Dimensions, bool HasOffset> struct range_body {
  Function function;
  void operator()() const {
    if constexpr (HasOffset) {
      const id<Dimensions> offset = position::global_offset<Dimensions>();
      detail::call_range_kernel(function, position::global_id<Dimensions>() + offset,
                                position::global_size<Dimensions>(), offset);
    } else {
      detail::call_range_kernel(function, position::global_id<Dimensions>(),
                                position::global_size<Dimensions>(), id<Dimensions>());
    }
  }
};

template <typename Function, int Dimensions> struct nd_range_body {
  Function function;
  void operator()() const {
    detail::call_kernel(function, builder::current<nd_item<Dimensions>>());
  }
};

/// Defined in sycl/h_item.hpp.
template <typename Function, int Dimensions> struct work_group_body;

// Defined in sycl/detail/reduction_launch.hpp.
template <typename Name, typename Function, typename... Variables> struct reduction_launcher;
template <typename Name, typename... ReductionsAndFunction> struct reduction_launch;

/// Defined in sycl/detail/property_launch.hpp.
template <typename Name> struct property_launch;

// A launch_plain has neither reductions nor properties.

template <typename Name, typename Function>
void launch_plain(handler &commands, one_item, const Function &function) {
  detail::set_kernel(commands,
                     define_kernel<Name, kernel_kind::single_task, 1, single_task_body<Function>>(),
                     launch_shape(), __builtin_addressof(function), sizeof(Function));
}

template <typename Name, int Dimensions, typename Function>
void launch_plain(handler &commands, const range<Dimensions> &extent, const Function &function) {
  detail::set_kernel(commands,
                     define_kernel<Name, kernel_kind::range, Dimensions,
                                   range_body<Function, Dimensions, false>>(),
                     detail::shape_of(extent), __builtin_addressof(function), sizeof(Function));
}

template <typename Name, int Dimensions, typename Function>
void launch_plain(handler &commands, const offset_range<Dimensions> &space,
                  const Function &function) {
  detail::set_kernel(
      commands,
      define_kernel<Name, kernel_kind::range, Dimensions, range_body<Function, Dimensions, true>>(),
      detail::shape_of(space.extent, {}, space.offset), __builtin_addressof(function),
      sizeof(Function));
}

template <typename Name, int Dimensions, typename Function>
void launch_plain(handler &commands, const nd_range<Dimensions> &space, const Function &function) {
  detail::set_kernel(
      commands,
      define_kernel<Name, kernel_kind::nd_range, Dimensions, nd_range_body<Function, Dimensions>>(),
      detail::shape_of(space.get_global_range(), space.get_local_range(), space.get_offset()),
      __builtin_addressof(function), sizeof(Function));
}

template <typename Name, int Dimensions, typename Function>
void launch_plain(handler &commands, const work_groups<Dimensions> &groups,
                  const Function &function) {
  detail::set_kernel(commands,
                     define_kernel<Name, kernel_kind::nd_range, Dimensions,
                                   work_group_body<Function, Dimensions>>(),
                     detail::shape_of(groups.count * groups.size, groups.size),
                     __builtin_addressof(function), sizeof(Function));
}

template <typename T> inline constexpr bool is_properties = false;
template <typename Values>
inline constexpr bool is_properties<ext::oneapi::experimental::properties<Values>> = true;

/// The braces hide a `get` that takes any type. It means something else, and may not compile.
template <typename Function>
using own_properties = std::decay_t<decltype(std::declval<Function &>().get(
    {ext::oneapi::experimental::properties_tag()}))>;
template <typename Function, typename = void> inline constexpr bool has_own_properties = false;
template <typename Function>
inline constexpr bool has_own_properties<Function, std::void_t<own_properties<Function>>> =
    is_properties<own_properties<Function>>;

/// In place of a property list.
struct no_properties {};

template <typename Name, typename Space, typename Properties, typename Function,
          typename... Reductions>
void launch_function(handler &commands, const Space &space, const Properties &properties,
                     const Function &function, const Reductions &...reductions) {
  using name = user_name<Name, Function>;
  if constexpr (is_properties<Properties> || has_own_properties<Function>)
    property_launch<name>::over(commands, space, properties, function, reductions...);
  else if constexpr (sizeof...(Reductions) > 0)
    reduction_launcher<name, Function, Reductions...>::over(commands, space, function,
                                                            reductions...);
  else
    detail::launch_plain<name>(commands, space, function);
}

/// Takes the arguments of parallel_for: maybe a property list, any reductions, and the function.
template <typename Name, typename Space, typename First, typename... Rest>
void launch_arguments(handler &commands, const Space &space, const First &first,
                      const Rest &...rest) {
  if constexpr (sizeof...(Rest) == 0)
    detail::launch_function<Name>(commands, space, no_properties(), first);
  else if constexpr (!is_properties<First>)
    reduction_launch<Name, First, Rest...>::over(commands, space, no_properties(), first, rest...);
  else if constexpr (sizeof...(Rest) == 1)
    detail::launch_function<Name>(commands, space, first, rest...);
  else
    reduction_launch<Name, Rest...>::over(commands, space, first, rest...);
}

} // namespace sycl::detail
