// Properties, and the list that carries them to a constructor.
#pragma once

#include <sycl/detail/config.hpp>

#include <memory>
#include <type_traits>
#include <utility>

namespace sycl {

/// A property is any class, not a template, for which these two are specialised.
template <typename Property> struct is_property : std::false_type {};
template <typename Property, typename SyclObject> struct is_property_of : std::false_type {};

template <typename Property> inline constexpr bool is_property_v = is_property<Property>::value;
template <typename Property, typename SyclObject>
inline constexpr bool is_property_of_v = is_property_of<Property, SyclObject>::value;

namespace detail {

/// Ends in "= " and the class's name. That is how the library tells properties apart, since it is
/// the same for every compiler and in every shared library, with or without RTTI.
template <typename Property> const char *property_signature() noexcept {
  return __PRETTY_FUNCTION__;
}

} // namespace detail

class SPOKE_VISIBLE property_list {
public:
  property_list() noexcept = default;

  template <typename... Properties, std::enable_if_t<(is_property_v<Properties> && ...), int> = 0>
  property_list(Properties... props) {
    (add(detail::property_signature<Properties>(), store(std::move(props))), ...);
  }

  template <typename Property> bool has_property() const noexcept {
    return first_ && contains(detail::property_signature<Property>());
  }

  /// Throws errc::invalid if the list lacks the property.
  template <typename Property> Property get_property() const {
    [[maybe_unused]] const void *value = value_of(detail::property_signature<Property>());
    if constexpr (is_flag<Property>)
      return Property();
    else
      return *static_cast<const Property *>(value);
  }

private:
  struct node;

  template <typename Property>
  static constexpr bool is_flag =
      std::is_empty_v<Property> && std::is_default_constructible_v<Property>;

  template <typename Property>
  static std::shared_ptr<const void> store([[maybe_unused]] Property property) {
    if constexpr (is_flag<Property>)
      return nullptr;
    else
      return std::make_shared<Property>(std::move(property));
  }

  SPOKE_API void add(const char *signature, std::shared_ptr<const void> value);
  __attribute__((visibility("hidden"))) const node *find(const char *signature) const noexcept;
  SPOKE_API bool contains(const char *signature) const noexcept;
  SPOKE_API const void *value_of(const char *signature) const;

  std::shared_ptr<const node> first_;
};

} // namespace sycl
