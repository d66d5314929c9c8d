// A property list whose type tells which properties it has, and the values of the constant ones.
//
// A key needs no registration beyond its base class. Lists are sorted by the names of their keys.
//
//   struct quiet_key : sycl::detail::property_key {};           // has no parameter
//   inline constexpr property_value<quiet_key> quiet;
//
//   SPOKE_CONSTANT_PROPERTY(depth, int)                         // depth_key, and depth<3>
//
//   struct budget : sycl::detail::property_key { int value; };  // known at run time
//   using budget_key = budget;
#pragma once

#include <sycl/device_copyable.hpp>

#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

#define SYCL_EXT_ONEAPI_PROPERTIES 1

/// Defines `name_key` and `name<Value>`, for a property whose one parameter is a constant `type`.
#define SPOKE_CONSTANT_PROPERTY(name, type)                                                        \
  struct name##_key : ::sycl::detail::property_key {                                               \
    template <type Value>                                                                          \
    using value_t =                                                                                \
        ::sycl::ext::oneapi::experimental::property_value<name##_key,                              \
                                                          std::integral_constant<type, Value>>;    \
  };                                                                                               \
  template <type Value> inline constexpr name##_key::value_t<Value> name{};

namespace sycl {
namespace detail {

struct property_key {};

template <typename Void, typename... Parameters> struct property_constant {};
template <typename Only> struct property_constant<std::void_t<decltype(Only::value)>, Only> {
  static constexpr auto value = Only::value;
};

template <typename... Parameters> struct property_parameters {};
template <typename Only> struct property_parameters<Only> : property_constant<void, Only> {
  using value_t = Only;
};

} // namespace detail

namespace ext::oneapi::experimental {

/// A property with several parameters specialises this, to give them names.
template <typename Key, typename... Parameters>
struct property_value : sycl::detail::property_parameters<Parameters...> {
  using key_t = Key;
};

template <typename Key, typename... A, typename... B>
constexpr bool operator==(property_value<Key, A...>, property_value<Key, B...>) noexcept {
  return std::is_same_v<property_value<Key, A...>, property_value<Key, B...>>;
}
template <typename Key, typename... A, typename... B>
constexpr bool operator!=(property_value<Key, A...> lhs, property_value<Key, B...> rhs) noexcept {
  return !(lhs == rhs);
}

template <typename Key>
struct is_property_key
    : std::is_convertible<std::add_pointer_t<Key>, const sycl::detail::property_key *> {};
template <typename Key, typename SyclObject> struct is_property_key_of : std::false_type {};

/// A run-time property is its own key. A key without data has its values in a property_value.
template <typename Value>
struct is_property_value
    : std::conjunction<is_property_key<Value>, std::negation<std::is_empty<Value>>> {};
template <typename Key, typename... Parameters>
struct is_property_value<property_value<Key, Parameters...>> : std::true_type {};
template <typename Value> struct is_property_value<const Value> : is_property_value<Value> {};

template <typename Value, typename SyclObject>
struct is_property_value_of : is_property_key_of<Value, SyclObject> {};
template <typename Key, typename... Parameters, typename SyclObject>
struct is_property_value_of<property_value<Key, Parameters...>, SyclObject>
    : is_property_key_of<Key, SyclObject> {};
template <typename Value, typename SyclObject>
struct is_property_value_of<const Value, SyclObject> : is_property_value_of<Value, SyclObject> {};

/// `Values` is a sycl::detail::property_set.
template <typename Values> class properties;

template <typename List> struct is_property_list : std::false_type {};
template <typename Values> struct is_property_list<properties<Values>> : std::true_type {};
template <typename List> struct is_property_list<const List> : is_property_list<List> {};

template <typename Key> inline constexpr bool is_property_key_v = is_property_key<Key>::value;
template <typename Key, typename SyclObject>
inline constexpr bool is_property_key_of_v = is_property_key_of<Key, SyclObject>::value;
template <typename Value>
inline constexpr bool is_property_value_v = is_property_value<Value>::value;
template <typename Value, typename SyclObject>
inline constexpr bool is_property_value_of_v = is_property_value_of<Value, SyclObject>::value;
template <typename List> inline constexpr bool is_property_list_v = is_property_list<List>::value;

} // namespace ext::oneapi::experimental

namespace detail {

template <typename... Values> struct property_set {};

template <typename T, typename... Ts>
inline constexpr std::size_t occurrences = (std::size_t{0} + ... + std::is_same_v<T, Ts>);

/// The first of the arguments that is a `Wanted`, or else a default one.
template <typename Wanted> constexpr Wanted first_of_type() { return Wanted(); }
template <typename Wanted, typename First, typename... Rest>
constexpr Wanted first_of_type(const First &first, const Rest &...rest) {
  if constexpr (std::is_same_v<Wanted, First>)
    return first;
  else
    return detail::first_of_type<Wanted>(rest...);
}

/// A list has one of these as a base for each of its values.
template <typename Key, typename Value> struct property_slot {
  template <typename... Given> constexpr explicit property_slot(int, const Given &...) {}
};
template <typename Value> struct property_slot<Value, Value> {
  template <typename... Given>
  constexpr explicit property_slot(int, const Given &...given)
      : stored(detail::first_of_type<Value>(given...)) {}
  Value stored;
};

template <typename Value> struct key_of_property {
  using type = Value;
};
template <typename Key, typename... Parameters>
struct key_of_property<ext::oneapi::experimental::property_value<Key, Parameters...>> {
  using type = Key;
};
template <typename Value> using key_of = typename key_of_property<Value>::type;

template <typename Key, typename First, typename... Rest> constexpr auto constant_with_key() {
  if constexpr (std::is_same_v<key_of<First>, Key>)
    return First();
  else
    return constant_with_key<Key, Rest...>();
}

template <typename Key> constexpr const char *key_signature() { return __PRETTY_FUNCTION__; }

/// The index of the signature that has `place` others before it. Equal ones keep their order.
template <std::size_t Count>
constexpr std::size_t index_at_place(const char *const (&signatures)[Count], std::size_t place) {
  for (std::size_t index = 0;; ++index) {
    std::size_t before = 0;
    for (std::size_t other = 0; other < Count; ++other) {
      const char *x = signatures[other], *y = signatures[index];
      while (*x && *x == *y) ++x, ++y;
      before += *x == *y ? other < index : *x < *y;
    }
    if (before == place) return index;
  }
}

template <typename Places, typename... Values> struct sorted_properties;
template <std::size_t... Place, typename... Values>
struct sorted_properties<std::index_sequence<Place...>, Values...> {
  using type = property_set<std::tuple_element_t<detail::index_at_place<sizeof...(Values)>(
                                                     {key_signature<key_of<Values>>()...}, Place),
                                                 std::tuple<Values...>>...>;
};

} // namespace detail

namespace ext::oneapi::experimental {

template <typename... Values>
class properties<sycl::detail::property_set<Values...>>
    : sycl::detail::property_slot<sycl::detail::key_of<Values>, Values>... {
  static_assert(
      ((sycl::detail::occurrences<sycl::detail::key_of<Values>, sycl::detail::key_of<Values>...> ==
        1) &&
       ...),
      "a property list can have each property only once");

  template <typename Key>
  static constexpr bool is_stored = sycl::detail::occurrences<Key, Values...> != 0;

public:
  /// Takes the values in any order. Those that have a default may be left out.
  template <typename... Given,
            std::enable_if_t<((sycl::detail::occurrences<Given, Values...> == 1) && ...), int> = 0>
  constexpr properties([[maybe_unused]] Given... given)
      : sycl::detail::property_slot<sycl::detail::key_of<Values>, Values>(0, given...)... {}

  template <typename Key> static constexpr bool has_property() {
    return sycl::detail::occurrences<Key, sycl::detail::key_of<Values>...> != 0;
  }

  template <typename Key, std::enable_if_t<is_stored<Key>, int> = 0>
  constexpr Key get_property() const {
    return static_cast<const sycl::detail::property_slot<Key, Key> &>(*this).stored;
  }
  template <typename Key, std::enable_if_t<has_property<Key>() && !is_stored<Key>, long> = 0>
  static constexpr auto get_property() {
    return sycl::detail::constant_with_key<Key, Values...>();
  }
};

template <typename... Values, std::enable_if_t<(is_property_value_v<Values> && ...), int> = 0>
properties(Values...) -> properties<
    typename sycl::detail::sorted_properties<std::index_sequence_for<Values...>, Values...>::type>;

using empty_properties_t = properties<sycl::detail::property_set<>>;

} // namespace ext::oneapi::experimental

template <typename... Values>
struct is_device_copyable<ext::oneapi::experimental::properties<detail::property_set<Values...>>>
    : std::bool_constant<(is_device_copyable_v<Values> && ...)> {};

} // namespace sycl
