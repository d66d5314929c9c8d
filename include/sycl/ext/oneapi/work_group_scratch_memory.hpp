// Local memory whose size a launch gives, and which any function of the kernel can reach.
#pragma once

#include <spoke/intrinsics.hpp>
#include <sycl/ext/oneapi/kernel_properties/properties.hpp>

#include <cstddef>

#define SYCL_EXT_ONEAPI_WORK_GROUP_SCRATCH_MEMORY 1

namespace sycl {
namespace ext::oneapi::experimental {

struct work_group_scratch_size : sycl::detail::property_key {
  constexpr work_group_scratch_size(std::size_t bytes) noexcept : value(bytes) {}

  friend constexpr bool operator==(work_group_scratch_size a, work_group_scratch_size b) noexcept {
    return a.value == b.value;
  }
  friend constexpr bool operator!=(work_group_scratch_size a, work_group_scratch_size b) noexcept {
    return !(a == b);
  }

  std::size_t value;
};
using work_group_scratch_size_key = work_group_scratch_size;

/// Aligned to 128 bytes. The launch of a kernel that calls this throws errc::memory_allocation
/// unless it has work_group_scratch_size.
inline void *get_work_group_scratch_memory() noexcept {
  constexpr std::size_t alignment = sycl::detail::local_slot::most_alignment;
  // The runtime has aligned the offset. Saying so again lets the compiler join accesses.
  return static_cast<char *>(__spoke_local_memory()) +
         (__spoke_dynamic_local_offset() & ~(alignment - 1));
}

} // namespace ext::oneapi::experimental

template <> struct detail::launch_effect<ext::oneapi::experimental::work_group_scratch_size> {
  template <typename Space>
  static void apply(handler &commands, const Space &,
                    ext::oneapi::experimental::work_group_scratch_size size) {
    reserve_dynamic_local_memory(commands, size.value);
  }
};

} // namespace sycl
