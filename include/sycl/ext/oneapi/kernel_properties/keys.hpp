// The properties that a kernel may have in place of attributes.
#pragma once

#include <sycl/aspect.hpp>
#include <sycl/ext/oneapi/properties/properties.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace sycl::ext::oneapi::experimental {

// A size for each dimension, in the order of a range's.
#define SPOKE_SIZES_PROPERTY(name)                                                                 \
  struct name##_key : sycl::detail::property_key {                                                 \
    template <std::size_t... Sizes>                                                                \
    using value_t = property_value<name##_key, std::integral_constant<std::size_t, Sizes>...>;     \
  };                                                                                               \
  template <std::size_t... Sizes>                                                                  \
  struct property_value<name##_key, std::integral_constant<std::size_t, Sizes>...> {               \
    static_assert(sizeof...(Sizes) >= 1 && sizeof...(Sizes) <= 3 && ((Sizes > 0) && ...),          \
                  #name " takes one, two or three positive sizes");                                \
    using key_t = name##_key;                                                                      \
    static constexpr int dimensions = sizeof...(Sizes);                                            \
    constexpr std::size_t operator[](int dimension) const {                                        \
      const std::size_t sizes[] = {Sizes...};                                                      \
      return sizes[dimension];                                                                     \
    }                                                                                              \
  };                                                                                               \
  template <std::size_t... Sizes> inline constexpr name##_key::value_t<Sizes...> name{};
SPOKE_SIZES_PROPERTY(work_group_size)
SPOKE_SIZES_PROPERTY(work_group_size_hint)
SPOKE_SIZES_PROPERTY(max_work_group_size)
#undef SPOKE_SIZES_PROPERTY

SPOKE_CONSTANT_PROPERTY(sub_group_size, std::uint32_t)
SPOKE_CONSTANT_PROPERTY(max_linear_work_group_size, std::size_t)

struct device_has_key : sycl::detail::property_key {
  template <aspect... Aspects>
  using value_t = property_value<device_has_key, std::integral_constant<aspect, Aspects>...>;
};
template <aspect... Aspects>
struct property_value<device_has_key, std::integral_constant<aspect, Aspects>...> {
  using key_t = device_has_key;
  static constexpr std::array<aspect, sizeof...(Aspects)> value{Aspects...};
};
template <aspect... Aspects> inline constexpr device_has_key::value_t<Aspects...> device_has{};

/// The kernel's work-groups all run at once, or the launch throws errc::nd_range.
struct use_root_sync_key : sycl::detail::property_key {
  using value_t = property_value<use_root_sync_key>;
};
inline constexpr use_root_sync_key::value_t use_root_sync;

/// Whether a property belongs to a kernel's code, so that a sycl::kernel cannot be given it.
template <typename Value> struct has_compile_time_kernel_effect : std::false_type {};
template <typename Key, typename... Parameters>
struct has_compile_time_kernel_effect<property_value<Key, Parameters...>>
    : std::bool_constant<
          sycl::detail::occurrences<Key, work_group_size_key, work_group_size_hint_key,
                                    max_work_group_size_key, sub_group_size_key,
                                    max_linear_work_group_size_key, device_has_key> != 0> {};
template <typename Value>
struct has_compile_time_kernel_effect<const Value> : has_compile_time_kernel_effect<Value> {};
template <typename Value>
inline constexpr bool has_compile_time_kernel_effect_v =
    has_compile_time_kernel_effect<Value>::value;

} // namespace sycl::ext::oneapi::experimental
