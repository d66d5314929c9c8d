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
} // namespace sycl

namespace sycl::detail {

/// The name of a kernel that the user did not name.
class unnamed_kernel;

/// In place of an offset of zero, so that the kernel does not add one.
struct no_offset {};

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

/// Defined in sycl/detail/reduction_launch.hpp.
template <typename Name, typename... ReductionsAndFunction> struct reduction_launch;

template <typename Name, typename Function>
void launch_single_task(handler &commands, const Function &function) {
  detail::set_kernel(commands,
                     define_kernel<user_name<Name, Function>, kernel_kind::single_task, 1,
                                   single_task_body<Function>>(),
                     launch_shape(), __builtin_addressof(function), sizeof(Function));
}

/// `offset` is an id or no_offset. The arguments are any reductions and then the function object.
template <typename Name, int Dimensions, typename Offset, typename First, typename... Rest>
void launch_range(handler &commands, const range<Dimensions> &extent, const Offset &offset,
                  const First &first, const Rest &...rest) {
  if constexpr (sizeof...(Rest) > 0) {
    reduction_launch<Name, First, Rest...>::over(commands, extent, first, rest...);
  } else {
    constexpr bool has_offset = !std::is_same_v<Offset, no_offset>;
    id<Dimensions> origin;
    if constexpr (has_offset) origin = offset;
    detail::set_kernel(commands,
                       define_kernel<user_name<Name, First>, kernel_kind::range, Dimensions,
                                     range_body<First, Dimensions, has_offset>>(),
                       detail::shape_of(extent, {}, origin), __builtin_addressof(first),
                       sizeof(First));
  }
}

/// The arguments are any reductions and then the function object.
template <typename Name, int Dimensions, typename First, typename... Rest>
void launch_nd_range(handler &commands, const nd_range<Dimensions> &space, const First &first,
                     const Rest &...rest) {
  if constexpr (sizeof...(Rest) > 0) {
    reduction_launch<Name, First, Rest...>::over(commands, space, first, rest...);
  } else {
    detail::set_kernel(
        commands,
        define_kernel<user_name<Name, First>, kernel_kind::nd_range, Dimensions,
                      nd_range_body<First, Dimensions>>(),
        detail::shape_of(space.get_global_range(), space.get_local_range(), space.get_offset()),
        __builtin_addressof(first), sizeof(First));
  }
}

template <typename Name, int Dimensions, typename Function>
void launch_work_groups(handler &commands, const range<Dimensions> &groups,
                        const range<Dimensions> &group_size, const Function &function) {
  detail::set_kernel(commands,
                     define_kernel<user_name<Name, Function>, kernel_kind::nd_range, Dimensions,
                                   work_group_body<Function, Dimensions>>(),
                     detail::shape_of(groups * group_size, group_size),
                     __builtin_addressof(function), sizeof(Function));
}

template <typename Name, int Dimensions, typename Function>
void launch_work_groups(handler &commands, const range<Dimensions> &groups,
                        const Function &function) {
  // Programs that name no size count on one work-item, as other implementations give them.
  detail::launch_work_groups<Name>(commands, groups, range<Dimensions>() + 1, function);
}

} // namespace sycl::detail
