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

struct texel_layout;

struct buffer_setup {
  std::size_t own_size = sizeof(buffer_setup); ///< as the program's headers have it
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

  /// Of an image, whose accessors each cover all of it.
  std::shared_ptr<const texel_layout> texels;
};

SPOKE_API const property_list &properties_of(const buffer_impl &buffer);

/// The host address of the first byte covered, for a host accessor or within a host task. It is the
/// same for as long as the accessor lives, so loops ask once.
SPOKE_API __attribute__((const)) void *host_address(const accessor_impl &accessor) noexcept;

} // namespace sycl::detail
