// A pointer that names its address space. Device pointers are flat, so the decorated and the raw
// pointer types are the same, and one class serves for the void and the legacy forms too.
#pragma once

#include <spoke/intrinsics.hpp>
#include <sycl/access.hpp>

#include <array> // the lightest header that brings the iterator tags
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace sycl {

template <typename, int, access_mode, target, access::placeholder> class accessor;
template <typename, int> class local_accessor;

template <typename T> struct remove_decoration {
  using type = T;
};
template <typename T> using remove_decoration_t = typename remove_decoration<T>::type;

namespace detail {

/// Whether a pointer conversion only adds const or forgets the type.
template <typename From, typename To>
inline constexpr bool is_same_pointee =
    (std::is_void_v<To> || std::is_same_v<std::remove_cv_t<From>, std::remove_cv_t<To>>) &&
    std::is_convertible_v<From *, To *>;

/// Intel's names for the device's and the host's part of global memory.
constexpr bool is_part_of_global(access::address_space space) {
  return space == access::address_space::ext_intel_global_device_space ||
         space == access::address_space::ext_intel_global_host_space;
}

constexpr bool space_contains(access::address_space outer, access::address_space inner) {
  return outer == inner || (outer == access::address_space::generic_space &&
                            inner != access::address_space::constant_space);
}

constexpr bool space_contains(access::address_space outer, target inner) {
  using space = access::address_space;
  return (inner == target::device && (space_contains(outer, space::global_space) ||
                                      outer == space::ext_intel_global_device_space)) ||
         (inner == target::local && space_contains(outer, space::local_space)) ||
         (inner == target::constant_buffer && outer == space::constant_space);
}

/// Host code has one address space, which stands for all of them.
template <access::address_space Space> bool points_into(const volatile void *pointer) noexcept {
  if (!__spoke_on_device()) return true;
  using space = access::address_space;
  [[maybe_unused]] const void *address = const_cast<const void *>(pointer);
  if constexpr (Space == space::local_space) return __spoke_is_local(address);
  if constexpr (Space == space::private_space) return __spoke_is_private(address);
  if constexpr (Space == space::global_space || Space == space::constant_space ||
                is_part_of_global(Space))
    return !__spoke_is_local(address) && !__spoke_is_private(address);
  return true;
}

} // namespace detail

template <typename ElementType, access::address_space Space,
          access::decorated DecorateAddress = access::decorated::legacy>
class multi_ptr {
  static constexpr bool is_legacy = DecorateAddress == access::decorated::legacy;

  template <typename T, access::address_space From>
  static constexpr bool widens =
      detail::is_same_pointee<T, ElementType> && detail::space_contains(Space, From);

  /// From void to a type, from the generic space to a named one, or from a part of the global
  /// space to the whole.
  template <typename T, access::address_space From>
  static constexpr bool is_cast_from =
      !widens<T, From> &&
      (detail::space_contains(From, Space) ||
       (Space == access::address_space::global_space && detail::is_part_of_global(From))) &&
      (detail::is_same_pointee<T, ElementType> ||
       (std::is_void_v<T> && std::is_convertible_v<ElementType *, T *>));

  /// SYCL 1.2.1 took a pointer to mutable data from a read-only accessor.
  template <typename T, access_mode Mode>
  using accessed = std::conditional_t<Mode == access_mode::read && !is_legacy, const T, T>;

public:
  static constexpr bool is_decorated = DecorateAddress == access::decorated::yes;
  static constexpr access::address_space address_space = Space;

  using value_type = ElementType;
  using pointer = ElementType *;
  using reference = std::add_lvalue_reference_t<ElementType>;
  using iterator_category = std::random_access_iterator_tag;
  using difference_type = std::ptrdiff_t;

  using element_type = ElementType;
  using pointer_t = pointer;
  using const_pointer_t = const ElementType *;
  using reference_t = reference;
  using const_reference_t = std::add_lvalue_reference_t<const ElementType>;

  multi_ptr() = default;
  multi_ptr(std::nullptr_t) noexcept {}
  template <bool Legacy = is_legacy, std::enable_if_t<Legacy, int> = 0>
  multi_ptr(pointer address) noexcept : address_(address) {}
  template <bool Legacy = is_legacy, std::enable_if_t<!Legacy, int> = 0>
  explicit multi_ptr(pointer address) noexcept : address_(address) {}

  // The conversions are constructors: as operators they would compete with `operator pointer`.
  template <typename T, access::address_space From, access::decorated Decorated,
            std::enable_if_t<widens<T, From>, int> = 0>
  multi_ptr(const multi_ptr<T, From, Decorated> &other) noexcept : address_(other.get()) {}
  template <typename T, access::address_space From, access::decorated Decorated,
            std::enable_if_t<is_cast_from<T, From>, int> = 0>
  explicit multi_ptr(const multi_ptr<T, From, Decorated> &other) noexcept
      : address_(static_cast<pointer>(other.get())) {}

  template <
      typename T, int Dimensions, access_mode Mode, target Target,
      access::placeholder IsPlaceholder,
      std::enable_if_t<
          detail::space_contains(Space, Target) &&
              detail::is_same_pointee<
                  std::conditional_t<Target == target::device, accessed<T, Mode>, T>, ElementType>,
          int> = 0>
  multi_ptr(const accessor<T, Dimensions, Mode, Target, IsPlaceholder> &source)
      : address_(const_cast<T *>(static_cast<const T *>(source.get_pointer()))) {}
  template <typename T, int Dimensions,
            std::enable_if_t<widens<T, access::address_space::local_space>, int> = 0>
  multi_ptr(const local_accessor<T, Dimensions> &source)
      : address_(static_cast<T *>(source.get_pointer())) {}

  /// With `operator pointer`, this lets a legacy pointer be assigned from any other address space.
  template <bool Legacy = is_legacy, std::enable_if_t<Legacy, int> = 0>
  multi_ptr &operator=(pointer address) noexcept {
    address_ = address;
    return *this;
  }

  reference operator*() const noexcept { return *address_; }
  reference operator[](difference_type index) const noexcept { return address_[index]; }
  pointer operator->() const noexcept { return address_; }
  pointer get() const noexcept { return address_; }
  pointer get_raw() const noexcept { return address_; }
  pointer get_decorated() const noexcept { return address_; }

  /// This also gives the comparisons and the difference of two multi_ptrs.
  operator pointer() const noexcept { return address_; }

  /// A hint, which the caches of our devices have no use for.
  void prefetch(std::size_t /*count*/) const noexcept {}

  friend multi_ptr &operator+=(multi_ptr &lhs, difference_type count) noexcept {
    lhs.address_ += count;
    return lhs;
  }
  friend multi_ptr &operator-=(multi_ptr &lhs, difference_type count) noexcept {
    return lhs += -count;
  }
  friend multi_ptr operator+(multi_ptr lhs, difference_type count) noexcept { return lhs += count; }
  friend multi_ptr operator+(difference_type count, multi_ptr rhs) noexcept { return rhs += count; }
  friend multi_ptr operator-(multi_ptr lhs, difference_type count) noexcept { return lhs -= count; }
  friend multi_ptr &operator++(multi_ptr &operand) noexcept { return operand += 1; }
  friend multi_ptr &operator--(multi_ptr &operand) noexcept { return operand -= 1; }
  friend multi_ptr operator++(multi_ptr &operand, int) noexcept {
    return multi_ptr(operand.address_++);
  }
  friend multi_ptr operator--(multi_ptr &operand, int) noexcept {
    return multi_ptr(operand.address_--);
  }

#define SPOKE_COMPARE_WITH_NULL(op)                                                                \
  friend bool operator op(const multi_ptr &lhs, std::nullptr_t) noexcept {                         \
    return lhs.bits() op multi_ptr().bits();                                                       \
  }                                                                                                \
  friend bool operator op(std::nullptr_t, const multi_ptr &rhs) noexcept {                         \
    return multi_ptr().bits() op rhs.bits();                                                       \
  }
  SPOKE_COMPARE_WITH_NULL(==)
  SPOKE_COMPARE_WITH_NULL(!=)
  SPOKE_COMPARE_WITH_NULL(<)
  SPOKE_COMPARE_WITH_NULL(>)
  SPOKE_COMPARE_WITH_NULL(<=)
  SPOKE_COMPARE_WITH_NULL(>=)
#undef SPOKE_COMPARE_WITH_NULL

private:
  std::uintptr_t bits() const noexcept { return reinterpret_cast<std::uintptr_t>(address_); }

  pointer address_ = nullptr;
};

template <typename T, int Dimensions, access_mode Mode, access::placeholder IsPlaceholder>
multi_ptr(accessor<T, Dimensions, Mode, target::device, IsPlaceholder>)
    -> multi_ptr<std::conditional_t<Mode == access_mode::read, const T, T>,
                 access::address_space::global_space, access::decorated::no>;
template <typename T, int Dimensions, access::placeholder IsPlaceholder>
multi_ptr(accessor<T, Dimensions, access_mode::read, target::constant_buffer, IsPlaceholder>)
    -> multi_ptr<const T, access::address_space::constant_space, access::decorated::no>;
template <typename T, int Dimensions, access_mode Mode, access::placeholder IsPlaceholder>
multi_ptr(accessor<T, Dimensions, Mode, target::local, IsPlaceholder>)
    -> multi_ptr<T, access::address_space::local_space, access::decorated::no>;
template <typename T, int Dimensions>
multi_ptr(local_accessor<T, Dimensions>)
    -> multi_ptr<T, access::address_space::local_space, access::decorated::no>;

/// Null when `pointer` points into another address space.
template <access::address_space Space, access::decorated DecorateAddress, typename ElementType>
multi_ptr<ElementType, Space, DecorateAddress> address_space_cast(ElementType *pointer) noexcept {
  return multi_ptr<ElementType, Space, DecorateAddress>(
      detail::points_into<Space>(pointer) ? pointer : nullptr);
}

template <typename ElementType, access::address_space Space,
          access::decorated DecorateAddress = access::decorated::legacy>
multi_ptr<ElementType, Space, DecorateAddress> make_ptr(ElementType *pointer) noexcept {
  return address_space_cast<Space, DecorateAddress>(pointer);
}

#define SPOKE_POINTER_ALIASES(space)                                                               \
  template <typename T, access::decorated IsDecorated = access::decorated::legacy>                 \
  using space##_ptr = multi_ptr<T, access::address_space::space##_space, IsDecorated>;             \
  template <typename T> using raw_##space##_ptr = space##_ptr<T, access::decorated::no>;           \
  template <typename T> using decorated_##space##_ptr = space##_ptr<T, access::decorated::yes>;
SPOKE_POINTER_ALIASES(global)
SPOKE_POINTER_ALIASES(local)
SPOKE_POINTER_ALIASES(private)
SPOKE_POINTER_ALIASES(generic)
#undef SPOKE_POINTER_ALIASES

template <typename T> using constant_ptr = multi_ptr<T, access::address_space::constant_space>;

} // namespace sycl
