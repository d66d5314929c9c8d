// Atomic access to an ordinary object, in kernels and in host code, and fences.
#pragma once

#include <sycl/detail/atomic_operations.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace sycl {

inline void atomic_fence(memory_order order, memory_scope scope) noexcept {
  detail::atomics::fence(order, scope);
}

template <typename T, memory_order DefaultOrder, memory_scope DefaultScope,
          access::address_space AddressSpace = access::address_space::generic_space>
class atomic_ref {
  static_assert((std::is_arithmetic_v<T> || std::is_pointer_v<T>) &&
                    (sizeof(T) == 4 || sizeof(T) == 8),
                "atomic_ref takes a 32-bit or 64-bit integer, a float, a double or a pointer");
  static_assert(DefaultOrder != memory_order::acquire && DefaultOrder != memory_order::release,
                "the default order of an atomic_ref is relaxed, acq_rel or seq_cst");
  static_assert(AddressSpace != access::address_space::constant_space &&
                    AddressSpace != access::address_space::private_space,
                "an atomic_ref refers to the global, local or generic address space");

  template <typename U> using if_integral = std::enable_if_t<std::is_integral_v<U>, T>;
  template <typename U> using if_arithmetic = std::enable_if_t<std::is_arithmetic_v<U>, T>;
  template <typename U> using if_countable = std::enable_if_t<!std::is_floating_point_v<U>, T>;

public:
  using value_type = T;
  using difference_type = std::conditional_t<std::is_pointer_v<T>, std::ptrdiff_t, T>;

  static constexpr std::size_t required_alignment = sizeof(T);
  static constexpr bool is_always_lock_free = true;
  static constexpr memory_order default_read_order = detail::atomics::read_part(DefaultOrder);
  static constexpr memory_order default_write_order = detail::atomics::write_part(DefaultOrder);
  static constexpr memory_order default_read_modify_write_order = DefaultOrder;
  static constexpr memory_scope default_scope = DefaultScope;

  explicit atomic_ref(T &object) noexcept : object_(&object) {}
  atomic_ref(const atomic_ref &) noexcept = default;
  atomic_ref &operator=(const atomic_ref &) = delete;

  bool is_lock_free() const noexcept { return true; }

  void store(T operand, memory_order order = default_write_order,
             memory_scope scope = DefaultScope) const noexcept {
    detail::atomics::store(object_, operand, order, narrowed(scope));
  }
  T operator=(T desired) const noexcept {
    store(desired);
    return desired;
  }

  T load(memory_order order = default_read_order,
         memory_scope scope = DefaultScope) const noexcept {
    return detail::atomics::load(object_, order, narrowed(scope));
  }
  operator T() const noexcept { return load(); }

  T exchange(T operand, memory_order order = DefaultOrder,
             memory_scope scope = DefaultScope) const noexcept {
    return detail::atomics::exchange(object_, operand, order, narrowed(scope));
  }

#define SPOKE_COMPARE_EXCHANGE(name)                                                               \
  bool name(T &expected, T desired, memory_order success, memory_order failure,                    \
            memory_scope scope = DefaultScope) const noexcept {                                    \
    return detail::atomics::compare_exchange(object_, expected, desired, success, failure,         \
                                             narrowed(scope));                                     \
  }                                                                                                \
  bool name(T &expected, T desired, memory_order order = DefaultOrder,                             \
            memory_scope scope = DefaultScope) const noexcept {                                    \
    return name(expected, desired, order, order, scope);                                           \
  }
  SPOKE_COMPARE_EXCHANGE(compare_exchange_weak)
  SPOKE_COMPARE_EXCHANGE(compare_exchange_strong)
#undef SPOKE_COMPARE_EXCHANGE

#define SPOKE_ADDITIVE(name, op)                                                                   \
  T name(difference_type operand, memory_order order = DefaultOrder,                               \
         memory_scope scope = DefaultScope) const noexcept {                                       \
    return from_number(                                                                            \
        detail::atomics::name(as_number(), scaled(operand), order, narrowed(scope)));              \
  }                                                                                                \
  T operator op## = (difference_type operand) const noexcept {                                     \
    return static_cast<T>(wrapping(name(operand)) op operand);                                     \
  }                                                                                                \
  template <typename U = T> if_countable<U> operator op##op() const noexcept {                     \
    return *this op## = 1;                                                                         \
  }                                                                                                \
  template <typename U = T> if_countable<U> operator op##op(int) const noexcept { return name(1); }
  SPOKE_ADDITIVE(fetch_add, +)
  SPOKE_ADDITIVE(fetch_sub, -)
#undef SPOKE_ADDITIVE

#define SPOKE_FETCH(name, available)                                                               \
  template <typename U = T>                                                                        \
  available<U> name(T operand, memory_order order = DefaultOrder,                                  \
                    memory_scope scope = DefaultScope) const noexcept {                            \
    return detail::atomics::name(object_, operand, order, narrowed(scope));                        \
  }
#define SPOKE_BITWISE(name, op)                                                                    \
  SPOKE_FETCH(name, if_integral)                                                                   \
  template <typename U = T> if_integral<U> operator op## = (T operand) const noexcept {            \
    return name(operand) op operand;                                                               \
  }
  SPOKE_FETCH(fetch_min, if_arithmetic)
  SPOKE_FETCH(fetch_max, if_arithmetic)
  SPOKE_BITWISE(fetch_and, &)
  SPOKE_BITWISE(fetch_or, |)
  SPOKE_BITWISE(fetch_xor, ^)
#undef SPOKE_BITWISE
#undef SPOKE_FETCH

private:
  /// Pointers are added to as integers, in bytes.
  using number = std::conditional_t<std::is_pointer_v<T>, std::uintptr_t, T>;

  number *as_number() const noexcept { return reinterpret_cast<number *>(object_); }

  static number scaled(difference_type operand) noexcept {
    if constexpr (std::is_pointer_v<T>)
      return static_cast<number>(operand) * sizeof(std::remove_pointer_t<T>);
    else
      return operand;
  }

  static T from_number(number value) noexcept { return __builtin_bit_cast(T, value); }

  /// Atomic arithmetic on signed integers wraps around.
  static auto wrapping(T value) noexcept {
    if constexpr (std::is_integral_v<T>)
      return static_cast<std::make_unsigned_t<T>>(value);
    else
      return value;
  }

  static constexpr memory_scope narrowed(memory_scope scope) noexcept {
    return detail::atomics::narrowed(scope, AddressSpace);
  }

  T *object_;
};

} // namespace sycl
