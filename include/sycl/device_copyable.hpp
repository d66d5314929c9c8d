// The types that may be copied to a device as plain bytes.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

#define SYCL_DEVICE_COPYABLE 1

namespace sycl {

/// spoke++ asks this of whatever a kernel captures that is not trivially copyable.
template <typename T> struct is_device_copyable : std::is_trivially_copyable<T> {};

template <typename T> inline constexpr bool is_device_copyable_v = is_device_copyable<T>::value;

template <typename T> struct is_device_copyable<const T> : is_device_copyable<T> {};
template <typename T> struct is_device_copyable<volatile T> : is_device_copyable<T> {};
template <typename T> struct is_device_copyable<const volatile T> : is_device_copyable<T> {};

template <typename T, std::size_t N>
struct is_device_copyable<std::array<T, N>>
    : std::bool_constant<N == 0 || is_device_copyable_v<T>> {};
template <typename T> struct is_device_copyable<std::optional<T>> : is_device_copyable<T> {};
template <typename First, typename Second>
struct is_device_copyable<std::pair<First, Second>>
    : std::bool_constant<is_device_copyable_v<First> && is_device_copyable_v<Second>> {};
template <typename... Types>
struct is_device_copyable<std::tuple<Types...>>
    : std::bool_constant<(is_device_copyable_v<Types> && ...)> {};
template <typename... Types>
struct is_device_copyable<std::variant<Types...>>
    : std::bool_constant<(is_device_copyable_v<Types> && ...)> {};

} // namespace sycl
