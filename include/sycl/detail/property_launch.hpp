// Launches a kernel that has properties, from the launch's list or from its function object.
#pragma once

#include <sycl/detail/atomic_operations.hpp>
#include <sycl/detail/launch.hpp>
#include <sycl/ext/oneapi/kernel_properties/keys.hpp>
#include <sycl/handler.hpp>

namespace sycl::detail {

namespace syclex = ext::oneapi::experimental;

/// The kernel_attribute::kind that a key stands for, or -1.
template <typename Key>
inline constexpr int attribute_kind_of = std::is_same_v<Key, syclex::work_group_size_key>        ? 0
                                         : std::is_same_v<Key, syclex::work_group_size_hint_key> ? 1
                                         : std::is_same_v<Key, syclex::sub_group_size_key>       ? 2
                                         : std::is_same_v<Key, syclex::device_has_key> ? 3
                                                                                       : -1;

template <typename Key, typename... Parameters>
constexpr kernel_attribute as_attribute(syclex::property_value<Key, Parameters...>) {
  return detail::make_attribute(attribute_kind_of<Key>, Parameters::value...);
}

/// A count of -1 tells spoke++ that the kernel lacks the attribute.
template <typename Key, typename... Values> constexpr kernel_attribute attribute_of() {
  if constexpr (occurrences<Key, key_of<Values>...> == 0)
    return {0, attribute_kind_of<Key>, -1};
  else
    return detail::as_attribute(constant_with_key<Key, Values...>());
}

/// Whether a property lets work-groups wait for each other, so that they must all run at once.
template <typename Value>
inline constexpr bool joins_groups = std::is_same_v<key_of<Value>, syclex::use_root_sync_key>;

/// A function object with more attributes. spoke++ knows this class by name, and reads the
/// attributes of its call operator on the way to the user's.
template <typename Function, typename WorkGroupSize, typename... Values> struct with_properties {
  Function function;

  template <typename... Arguments, std::enable_if_t<accepts<Function, Arguments...>(), int> = 0>
#ifdef __SPOKE__
  [[clang::annotate("spoke.0", attribute_of<syclex::work_group_size_key, WorkGroupSize>()),
    clang::annotate("spoke.1", attribute_of<syclex::work_group_size_hint_key, Values...>()),
    clang::annotate("spoke.2", attribute_of<syclex::sub_group_size_key, Values...>()),
    clang::annotate("spoke", attribute_of<syclex::device_has_key, Values...>())]]
#endif
  void operator()(Arguments &&...arguments) const {
    // The runtime launches a kernel that way if it has a root state, and no pass drops this load.
    if constexpr ((joins_groups<Values> || ...))
      atomics::load(static_cast<std::uint32_t *>(__spoke_root_state()), memory_order::relaxed,
                    memory_scope::device);
    detail::call_kernel(function, static_cast<Arguments &&>(arguments)...);
  }
};

/// The dimensions of the work-groups that a kernel sees, or 0 if it sees none.
template <typename Space> inline constexpr int group_dimensions = 0;
template <int Dimensions> inline constexpr int group_dimensions<nd_range<Dimensions>> = Dimensions;
template <int Dimensions>
inline constexpr int group_dimensions<work_groups<Dimensions>> = Dimensions;

template <int Dimensions> range<Dimensions> group_size_of(const nd_range<Dimensions> &space) {
  return space.get_local_range();
}
template <int Dimensions> range<Dimensions> group_size_of(const work_groups<Dimensions> &space) {
  return space.size;
}

/// What a property does at each launch. A key's header specialises this if it does anything.
template <typename Key> struct launch_effect {
  template <typename Space, typename Value>
  static void apply(handler &, const Space &, const Value &) {}
};

template <> struct launch_effect<syclex::max_work_group_size_key> {
  template <typename Space, typename Value>
  static void apply(handler &commands, const Space &space, Value most) {
    if constexpr (group_dimensions<Space> != 0) {
      static_assert(Value::dimensions == group_dimensions<Space>,
                    "max_work_group_size must have a size for each dimension of the launch");
      for (int dimension = 0; dimension < Value::dimensions; ++dimension)
        check_work_group_limit(commands, "max_work_group_size",
                               detail::group_size_of(space)[dimension], most[dimension]);
    }
  }
};

template <> struct launch_effect<syclex::max_linear_work_group_size_key> {
  template <typename Space, typename Value>
  static void apply(handler &commands, const Space &space, Value) {
    if constexpr (group_dimensions<Space> != 0)
      check_work_group_limit(commands, "max_linear_work_group_size",
                             detail::group_size_of(space).size(), Value::value);
  }
};

/// A hierarchical kernel whose launch names no size gets the one that it requires.
template <typename Space, typename Size> Space with_required_size(const Space &space, Size) {
  return space;
}
template <int Dimensions, typename... Sizes>
work_groups<Dimensions>
with_required_size(const work_groups<Dimensions> &space,
                   syclex::property_value<syclex::work_group_size_key, Sizes...>) {
  return space.is_size_given ? space : work_groups<Dimensions>{space.count, {Sizes::value...}};
}

/// `Name` is the kernel's name for the user.
template <typename Name> struct property_launch {
  /// `given` is a property list or no_properties. `function` may be a sycl::kernel.
  template <typename Space, typename Given, typename Function, typename... Reductions>
  static void over(handler &commands, const Space &space, const Given &given,
                   const Function &function, const Reductions &...reductions) {
    if constexpr (is_properties<Given>)
      combine(commands, space, given, list_of(function), function, reductions...);
    else
      combine(commands, space, syclex::empty_properties_t(), list_of(function), function,
              reductions...);
  }

private:
  template <typename Function> static auto list_of(const Function &function) {
    if constexpr (has_own_properties<const Function>) {
      return function.get(syclex::properties_tag());
    } else if constexpr (has_own_properties<Function>) {
      Function copy = function;
      return copy.get(syclex::properties_tag());
    } else {
      return syclex::empty_properties_t();
    }
  }

  /// The value of work_group_size that becomes the kernel's attribute, or no_properties. Reductions
  /// over a range choose their own work-groups, which the attribute would refuse.
  template <typename Space, bool Reduces, typename... Values>
  static constexpr auto required_size() {
    using key = syclex::work_group_size_key;
    if constexpr (occurrences<key, key_of<Values>...> == 0 ||
                  (Reduces && group_dimensions<Space> == 0)) {
      return no_properties();
    } else {
      constexpr auto size = constant_with_key<key, Values...>();
      static_assert(group_dimensions<Space> == 0 || size.dimensions == group_dimensions<Space>,
                    "work_group_size must have a size for each dimension of the launch");
      if constexpr (group_dimensions<Space> != 0 || std::is_same_v<Space, range<size.dimensions>>)
        return size;
      else
        return no_properties();
    }
  }

  template <typename Space, typename... Given, typename... Own, typename Function,
            typename... Reductions>
  static void combine(handler &commands, const Space &asked,
                      const properties<property_set<Given...>> &given,
                      const properties<property_set<Own...>> &own, const Function &function,
                      const Reductions &...reductions) {
    static_assert(
        ((occurrences<key_of<Given>, key_of<Own>...> == occurrences<Given, Own...>) && ...),
        "the launch and the function object give one property different values");
    using size = decltype(required_size<Space, (sizeof...(Reductions) > 0), Given..., Own...>());
    const Space space = detail::with_required_size(asked, size());
    (launch_effect<key_of<Given>>::apply(commands, space,
                                         given.template get_property<key_of<Given>>()),
     ...);
    (launch_effect<key_of<Own>>::apply(commands, space, own.template get_property<key_of<Own>>()),
     ...);

    if constexpr (std::is_same_v<Function, kernel>) {
      static_assert(!(syclex::has_compile_time_kernel_effect_v<Given> || ...),
                    "a sycl::kernel is compiled already, and cannot be given this property");
      static_assert(!(joins_groups<Given> || ...),
                    "a sycl::kernel is native code, which has no root group for use_root_sync");
      if constexpr (std::is_same_v<Space, one_item>)
        commands.single_task(function);
      else
        commands.parallel_for(space, function);
    } else if constexpr (((attribute_kind_of<key_of<Given>> >= 0 || joins_groups<Given>) || ...) ||
                         ((attribute_kind_of<key_of<Own>> >= 0 || joins_groups<Own>) || ...)) {
      start(commands, space, with_properties<Function, size, Given..., Own...>{function},
            reductions...);
    } else {
      start(commands, space, function, reductions...);
    }
  }

  template <typename Space, typename Function, typename... Reductions>
  static void start(handler &commands, const Space &space, const Function &function,
                    const Reductions &...reductions) {
    if constexpr (sizeof...(Reductions) > 0)
      reduction_launcher<Name, Function, Reductions...>::over(commands, space, function,
                                                              reductions...);
    else
      detail::launch_plain<Name>(commands, space, function);
  }
};

} // namespace sycl::detail
