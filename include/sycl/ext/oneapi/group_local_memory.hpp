// A variable in local memory, declared within a kernel. Each call in the kernel's text has its own.
#pragma once

#include <sycl/group.hpp>
#include <sycl/multi_ptr.hpp>

#include <new>

#define SYCL_EXT_ONEAPI_LOCAL_MEMORY 1

namespace sycl::ext::oneapi {

template <typename T, typename Group>
multi_ptr<T, access::address_space::local_space, access::decorated::legacy>
group_local_memory_for_overwrite(Group g) {
  static_assert(std::is_trivially_destructible_v<T>, "nothing destroys a variable in local memory");
  void *const memory = __spoke_static_local(sizeof(T), alignof(T));
  if constexpr (!std::is_trivially_default_constructible_v<T>) {
    if (g.leader()) new (memory) T;
    group_barrier(g);
  }
  return static_cast<T *>(memory);
}

template <typename T, typename Group, typename... Args>
multi_ptr<T, access::address_space::local_space, access::decorated::legacy>
group_local_memory(Group g, Args &&...args) {
  static_assert(std::is_trivially_destructible_v<T>, "nothing destroys a variable in local memory");
  void *const memory = __spoke_static_local(sizeof(T), alignof(T));
  if (g.leader()) new (memory) T{static_cast<Args &&>(args)...};
  group_barrier(g);
  return static_cast<T *>(memory);
}

} // namespace sycl::ext::oneapi
