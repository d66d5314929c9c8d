// The atomic class of SYCL 1.2.1, which accessors in access_mode::atomic return.
#pragma once

#include <sycl/detail/atomic_operations.hpp>
#include <sycl/multi_ptr.hpp>

/// The operations that take an operand and return the old value.
#define SPOKE_OLD_ATOMIC_UPDATES(X)                                                                \
  X(exchange)                                                                                      \
  X(fetch_add) X(fetch_sub) X(fetch_and) X(fetch_or) X(fetch_xor) X(fetch_min) X(fetch_max)

namespace sycl {

template <typename T, access::address_space AddressSpace = access::address_space::global_space>
class atomic {
  static constexpr memory_scope scope =
      detail::atomics::narrowed(memory_scope::device, AddressSpace);

public:
  using value_type = T;

  template <typename Pointee, access::decorated IsDecorated>
  atomic(multi_ptr<Pointee, AddressSpace, IsDecorated> pointer)
      : object_(reinterpret_cast<T *>(pointer.get())) {
    static_assert(sizeof(Pointee) == sizeof(T), "the pointee must have the atomic's size");
  }

  void store(T operand, memory_order order = memory_order::relaxed) {
    detail::atomics::store(object_, operand, order, scope);
  }
  T load(memory_order order = memory_order::relaxed) const {
    return detail::atomics::load(object_, order, scope);
  }
  bool compare_exchange_strong(T &expected, T desired, memory_order success = memory_order::relaxed,
                               memory_order failure = memory_order::relaxed) {
    return detail::atomics::compare_exchange(object_, expected, desired, success, failure, scope);
  }

#define SPOKE_MEMBER(operation)                                                                    \
  T operation(T operand, memory_order order = memory_order::relaxed) {                             \
    return detail::atomics::operation(object_, operand, order, scope);                             \
  }
  SPOKE_OLD_ATOMIC_UPDATES(SPOKE_MEMBER)
#undef SPOKE_MEMBER

private:
  T *object_;
};

template <typename T, access::address_space Space>
void atomic_store(atomic<T, Space> object, typename atomic<T, Space>::value_type operand,
                  memory_order order = memory_order::relaxed) {
  object.store(operand, order);
}

template <typename T, access::address_space Space>
T atomic_load(atomic<T, Space> object, memory_order order = memory_order::relaxed) {
  return object.load(order);
}

template <typename T, access::address_space Space>
bool atomic_compare_exchange_strong(atomic<T, Space> object, T &expected,
                                    typename atomic<T, Space>::value_type desired,
                                    memory_order success = memory_order::relaxed,
                                    memory_order failure = memory_order::relaxed) {
  return object.compare_exchange_strong(expected, desired, success, failure);
}

#define SPOKE_FUNCTION(operation)                                                                  \
  template <typename T, access::address_space Space>                                               \
  T atomic_##operation(atomic<T, Space> object, typename atomic<T, Space>::value_type operand,     \
                       memory_order order = memory_order::relaxed) {                               \
    return object.operation(operand, order);                                                       \
  }
SPOKE_OLD_ATOMIC_UPDATES(SPOKE_FUNCTION)
#undef SPOKE_FUNCTION
#undef SPOKE_OLD_ATOMIC_UPDATES

} // namespace sycl
