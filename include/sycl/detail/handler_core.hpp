// What accessors, reductions and kernel wrappers ask of a handler, without needing its definition.
#pragma once

#include <spoke/object.hpp>
#include <sycl/detail/argument_slots.hpp>
#include <sycl/detail/config.hpp>

#include <cstddef>

namespace sycl {
class device;
class handler;
} // namespace sycl

namespace sycl::detail {

/// Axis 0 varies fastest: it is SYCL's last dimension.
struct launch_shape {
  std::size_t own_size = sizeof(launch_shape); ///< as the program's headers have it
  std::size_t global[3] = {1, 1, 1};
  std::size_t local[3] = {0, 0, 0}; ///< all 0 unless the user or a wrapper chose a work-group size
  std::size_t offset[3] = {0, 0, 0};
};

/// Makes a kernel the handler's command. Copies the function object's bytes, and throws when the
/// shape, the kernel and the device do not suit one another.
SPOKE_API void set_kernel(handler &group, spoke_kernel_ref &kernel, const launch_shape &shape,
                          const void *body, std::size_t body_bytes);

/// Says that the kernel's body has a pointer to a reduction's variable at this offset.
SPOKE_API void mark_result(handler &group, std::size_t offset);

/// The work-groups that share a range with reductions.
struct reduction_grid {
  std::size_t groups, group_size;
  bool has_full_tiles; ///< of `full_tile_rows` items for each lane
};
SPOKE_API reduction_grid plan_reduction(handler &group, spoke_kernel_ref &kernel, std::size_t count,
                                        std::size_t full_tile_rows);

SPOKE_API const device &device_of(handler &group);

/// Makes the command depend on the accessor's part of its buffer. Repeating it changes nothing.
SPOKE_API void require(handler &group, accessor_impl &accessor);

SPOKE_API local_slot reserve_local_memory(handler &group, std::size_t bytes, std::size_t alignment);

/// Local memory that remembers its size, which a native kernel is told. See work_group_memory.
struct local_block {
  local_slot slot;
  std::size_t bytes = 0;
};

/// Gives the kernel this much local memory at __spoke_dynamic_local_offset.
SPOKE_API void reserve_dynamic_local_memory(handler &group, std::size_t bytes);

/// Throws errc::nd_range if `size` exceeds `most`. Both are sizes of a work-group along one
/// dimension or in all, and `property` is the name of the kernel property that set the limit.
SPOKE_API void check_work_group_limit(handler &group, const char *property, std::size_t size,
                                      std::size_t most);

} // namespace sycl::detail
