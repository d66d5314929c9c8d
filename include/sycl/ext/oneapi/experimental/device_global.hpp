// A global variable of which each device has its own copy, in each context.
#pragma once

#include <sycl/ext/oneapi/device_global/properties.hpp>
#include <sycl/handler.hpp>
#include <sycl/multi_ptr.hpp>

#define SYCL_EXT_ONEAPI_DEVICE_GLOBAL 1

namespace sycl {
namespace detail {

template <typename... Ts> inline constexpr bool is_device_global = false;
template <typename T, typename Properties>
inline constexpr bool is_device_global<ext::oneapi::experimental::device_global<T, Properties>> =
    true;

/// Lets an array be copied.
template <typename T> struct first_value {
  constexpr first_value() = default;
// A literal is no constant once it is an argument, so `{0.5}` would count as narrowed to a float.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wnarrowing"
#pragma GCC diagnostic ignored "-Wmissing-braces"
  template <typename... Arguments>
  constexpr first_value(std::in_place_t, Arguments &&...arguments)
      : value{static_cast<Arguments &&>(arguments)...} {}
#pragma GCC diagnostic pop

  T value{};
};

} // namespace detail

namespace ext::oneapi::experimental {

/// The host's object holds the first value of each copy. Only kernels and copies reach those.
template <typename T, typename Properties = empty_properties_t> class device_global {
  static_assert(std::is_trivially_destructible_v<T>, "no device ever destroys a device_global");
  static_assert(is_property_list_v<Properties>,
                "the second argument of device_global must be the type of a property list");

  static constexpr bool is_copyable = !Properties::template has_property<device_image_scope_key>();
  struct never {};
  template <typename Other>
  static constexpr bool has_same_values =
      std::is_same_v<std::remove_const_t<Other>, std::remove_const_t<T>>;

public:
  using element_type = std::remove_extent_t<T>;

  constexpr device_global() = default;

  template <typename... Arguments,
            std::enable_if_t<!sycl::detail::is_device_global<std::decay_t<Arguments>...>, int> = 0>
  constexpr explicit device_global(Arguments &&...arguments)
      : first_(std::in_place, static_cast<Arguments &&>(arguments)...) {}

  // These take the other's first value, and nothing that was written to it since.
  constexpr device_global(const std::conditional_t<is_copyable, device_global, never> &other)
      : first_(other.first_) {}
  template <typename Other, typename OtherProperties,
            std::enable_if_t<is_copyable && has_same_values<Other>, int> = 0>
  constexpr device_global(const device_global<Other, OtherProperties> &other)
      : first_(other.first_) {}
  template <
      typename Other, typename OtherProperties,
      std::enable_if_t<is_copyable && !has_same_values<Other> && std::is_convertible_v<Other, T>,
                       long> = 0>
  constexpr device_global(const device_global<Other, OtherProperties> &other)
      : first_(std::in_place, static_cast<std::remove_const_t<T>>(other.first_.value)) {}

  device_global(const device_global &&) = delete;
  device_global &operator=(const device_global &) = delete;

  template <typename Key, sycl::detail::when<is_property_key_of_v<Key, device_global>> = 0>
  static constexpr bool has_property() {
    return Properties::template has_property<Key>();
  }
  template <typename Key, sycl::detail::when<has_property<Key>()> = 0>
  static constexpr auto get_property() {
    return Properties::template get_property<Key>();
  }

  T &get() noexcept { return *static_cast<T *>(__spoke_device_global(this, sizeof(T))); }
  const T &get() const noexcept {
    return *static_cast<const T *>(__spoke_device_global(this, sizeof(T)));
  }
  template <access::decorated IsDecorated> global_ptr<T, IsDecorated> get_multi_ptr() noexcept {
    return global_ptr<T, IsDecorated>(__builtin_addressof(get()));
  }
  template <access::decorated IsDecorated>
  global_ptr<const T, IsDecorated> get_multi_ptr() const noexcept {
    return global_ptr<const T, IsDecorated>(__builtin_addressof(get()));
  }
  operator T &() noexcept { return get(); }
  operator const T &() const noexcept { return get(); }

  device_global &operator=(const T &newValue) noexcept {
    get() = newValue;
    return *this;
  }

  template <typename U = T>
  auto operator[](std::ptrdiff_t index) noexcept -> decltype(std::declval<U &>()[index]) {
    return get()[index];
  }
  template <typename U = T>
  auto operator[](std::ptrdiff_t index) const noexcept
      -> decltype(std::declval<const U &>()[index]) {
    return get()[index];
  }
  T &operator->() noexcept { return get(); }
  const T &operator->() const noexcept { return get(); }

private:
  template <typename, typename> friend class device_global;

  sycl::detail::first_value<std::remove_const_t<T>> first_;
};

} // namespace ext::oneapi::experimental
} // namespace sycl
