// Buffers and accessors with their types erased: what the templates ask of the runtime.
#pragma once

#include <sycl/detail/argument_slots.hpp>
#include <sycl/detail/config.hpp>

#include <cstddef>
#include <functional>
#include <memory>

namespace sycl {
class property_list;
} // namespace sycl

namespace sycl::detail {

/// The bytes of a buffer, which its sub-buffers and reinterpretations share. Dropping the last
/// reference waits for the commands that use them and writes back, as the specification says.
class buffer_impl;

/// Receives the whole contents of a buffer that is being destroyed.
using final_data_writer = std::function<void(const void *contents)>;

struct buffer_setup {
  std::size_t bytes = 0, alignment = 1;

  /// The user's memory, which holds the initial contents; null if there is none.
  void *host_data = nullptr;
  /// Whether the runtime may work in `host_data` and write back to it.
  bool host_data_writable = false;
  /// The element type is const, so no accessor ever writes.
  bool read_only = false;
  /// Keeps `host_data` alive, for a buffer made from a shared_ptr or from iterators.
  std::shared_ptr<void> host_data_owner;

  /// The buffer's allocator, for when the runtime needs host memory: `bytes` bytes, and the way to
  /// free them. Empty for the default allocator, which leaves the choice to the runtime.
  std::function<std::shared_ptr<void>()> allocate;
};

SPOKE_API std::shared_ptr<buffer_impl> make_buffer_impl(buffer_setup setup,
                                                        const property_list &properties);
SPOKE_API const property_list &properties_of(const buffer_impl &buffer);

/// Each replaces the destination. A null pointer or an empty writer means none.
SPOKE_API void set_final_data(buffer_impl &buffer, void *destination);
SPOKE_API void set_final_data(buffer_impl &buffer, final_data_writer writer);
SPOKE_API void set_write_back(buffer_impl &buffer, bool enabled);

/// The part of a buffer that an accessor covers: `slices` of `rows` of `row_bytes`.
struct access_region {
  std::size_t base = 0;   ///< of the sub-buffer within the buffer
  std::size_t extent = 0; ///< the bytes of the whole sub-buffer
  std::size_t first = 0;  ///< of the first byte covered, from `base`: accessor_slot::data
  std::size_t row_bytes = 0, rows = 1, slices = 1;
  std::size_t row_pitch = 0, slice_pitch = 0;
};

struct access_setup {
  access_region region;
  bool writes = false;
  bool discards = false;      ///< no_init: the old contents of the region are not needed
  bool for_host_task = false; ///< target::host_task
};

/// An accessor for commands, which `require` gives to a handler. The caller owns one reference.
/// It keeps the buffer's memory alive, but does not put off the buffer's write-back.
SPOKE_API accessor_impl *make_accessor_impl(const std::shared_ptr<buffer_impl> &buffer,
                                            const access_setup &setup);

/// A host accessor: waits until the host has the region, which it holds until the last release.
SPOKE_API accessor_impl *make_host_accessor_impl(const std::shared_ptr<buffer_impl> &buffer,
                                                 const access_setup &setup);

/// The host address of the first byte covered, for a host accessor or within a host task. It is the
/// same for as long as the accessor lives, so loops ask once.
SPOKE_API __attribute__((const)) void *host_address(const accessor_impl &accessor) noexcept;

} // namespace sycl::detail
