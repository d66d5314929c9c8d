// Atomic operations on plain objects, for atomic_ref, the old atomic and our own kernels.
#pragma once

#include <spoke/intrinsics.hpp>
#include <sycl/access.hpp>
#include <sycl/memory_model.hpp>

#include <type_traits>

#define SPOKE_RETURN_ATOMIC(operation, scope, object, ...)                                         \
  return __atomic_##operation(atomics::in_scope(object, scope), __VA_ARGS__)

namespace sycl::detail::atomics {

/// g++ has no built-in for a floating-point sum or an extremum.
#ifdef __clang__
inline constexpr bool has_all_builtins = true;
#define SPOKE_RETURN_EXTREMUM SPOKE_RETURN_ATOMIC
#else
inline constexpr bool has_all_builtins = false;
#define SPOKE_RETURN_EXTREMUM(...)
#endif

template <typename T> T *in_scope(T *object, memory_scope scope) noexcept {
  if (!__spoke_on_device()) return object;
  return static_cast<T *>(__spoke_in_scope(object, static_cast<int>(scope)));
}

constexpr int native(memory_order order) noexcept {
  static_assert(__ATOMIC_RELAXED == 0 && __ATOMIC_ACQUIRE == 2 && __ATOMIC_SEQ_CST == 5);
  return order == memory_order::relaxed ? __ATOMIC_RELAXED : static_cast<int>(order) + 1;
}

/// The part of an order that applies to a load, and to a store.
constexpr memory_order read_part(memory_order order) noexcept {
  if (order == memory_order::release) return memory_order::relaxed;
  return order == memory_order::acq_rel ? memory_order::acquire : order;
}
constexpr memory_order write_part(memory_order order) noexcept {
  if (order == memory_order::acquire) return memory_order::relaxed;
  return order == memory_order::acq_rel ? memory_order::release : order;
}

/// Nothing outside a work-group sees its local memory.
constexpr memory_scope narrowed(memory_scope scope, access::address_space space) noexcept {
  return space == access::address_space::local_space ? memory_scope::work_group : scope;
}

inline void fence(memory_order order, memory_scope scope) noexcept {
  if (__spoke_on_device())
    __spoke_fence(native(order), static_cast<int>(scope));
  else
    __atomic_thread_fence(native(order));
}

template <typename T>
void load(T *object, T &result, memory_order order, memory_scope scope) noexcept {
  SPOKE_RETURN_ATOMIC(load, scope, object, &result, native(read_part(order)));
}
template <typename T> T load(T *object, memory_order order, memory_scope scope) noexcept {
  T result{};
  atomics::load(object, result, order, scope);
  return result;
}

template <typename T>
void store(T *object, T value, memory_order order, memory_scope scope) noexcept {
  SPOKE_RETURN_ATOMIC(store, scope, object, &value, native(write_part(order)));
}

template <typename T>
void exchange(T *object, T value, T &old, memory_order order, memory_scope scope) noexcept {
  SPOKE_RETURN_ATOMIC(exchange, scope, object, &value, &old, native(order));
}
template <typename T>
T exchange(T *object, T value, memory_order order, memory_scope scope) noexcept {
  T old{};
  atomics::exchange(object, value, old, order, scope);
  return old;
}

/// Never fails spuriously. One order that covers both outcomes keeps the inlined code small.
template <typename T>
bool compare_exchange(T *object, T &expected, T desired, memory_order success, memory_order failure,
                      memory_scope scope) noexcept {
#define SPOKE_RETURN_EXCHANGED(on_success, on_failure)                                             \
  SPOKE_RETURN_ATOMIC(compare_exchange, scope, object, &expected, &desired, false, on_success,     \
                      on_failure)
  if (success == memory_order::seq_cst || failure == memory_order::seq_cst) {
    SPOKE_RETURN_EXCHANGED(__ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
  }
  if (success != memory_order::relaxed || failure != memory_order::relaxed) {
    SPOKE_RETURN_EXCHANGED(__ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
  }
  SPOKE_RETURN_EXCHANGED(__ATOMIC_RELAXED, __ATOMIC_RELAXED);
#undef SPOKE_RETURN_EXCHANGED
}

template <typename T>
T fetch_add(T *object, T operand, memory_order order, memory_scope scope) noexcept {
  if constexpr (has_all_builtins || std::is_integral_v<T>) {
    SPOKE_RETURN_ATOMIC(fetch_add, scope, object, operand, native(order));
  } else {
    T old = atomics::load(object, memory_order::relaxed, scope);
    while (!atomics::compare_exchange(object, old, T(old + operand), order, order, scope)) {
    }
    return old;
  }
}

template <typename T>
T fetch_sub(T *object, T operand, memory_order order, memory_scope scope) noexcept {
  if constexpr (std::is_integral_v<T>) {
    SPOKE_RETURN_ATOMIC(fetch_sub, scope, object, operand, native(order));
  } else {
    return atomics::fetch_add(object, T(-operand), order, scope);
  }
}

#define SPOKE_BITWISE(operation)                                                                   \
  template <typename T>                                                                            \
  T operation(T *object, T operand, memory_order order, memory_scope scope) noexcept {             \
    SPOKE_RETURN_ATOMIC(operation, scope, object, operand, native(order));                         \
  }
SPOKE_BITWISE(fetch_and)
SPOKE_BITWISE(fetch_or)
SPOKE_BITWISE(fetch_xor)
#undef SPOKE_BITWISE

// A relaxed update that changes nothing need not write, which spares most of the contention.
#define SPOKE_EXTREMUM(operation, improves)                                                        \
  template <typename T>                                                                            \
  T operation(T *object, T operand, memory_order order, memory_scope scope) noexcept {             \
    if constexpr (has_all_builtins && std::is_integral_v<T>) {                                     \
      SPOKE_RETURN_EXTREMUM(operation, scope, object, operand, native(order));                     \
    } else {                                                                                       \
      T old = atomics::load(object, memory_order::relaxed, scope);                                 \
      while ((operand improves old || order != memory_order::relaxed) &&                           \
             !atomics::compare_exchange(object, old, operand improves old ? operand : old, order,  \
                                        order, scope)) {                                           \
      }                                                                                            \
      return old;                                                                                  \
    }                                                                                              \
  }
SPOKE_EXTREMUM(fetch_min, <)
SPOKE_EXTREMUM(fetch_max, >)
#undef SPOKE_RETURN_EXTREMUM
#undef SPOKE_EXTREMUM

} // namespace sycl::detail::atomics

#undef SPOKE_RETURN_ATOMIC
