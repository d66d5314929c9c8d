// What a buffer_window asks of the buffer behind it, in bytes.
#pragma once

#include <runtime/memory/layout.hpp>

#include <sycl/detail/buffer_core.hpp>

#include <cstddef>
#include <memory>

namespace sycl::detail {

std::shared_ptr<buffer_impl> make_buffer_impl(buffer_setup setup, const property_list &properties);

/// Applies to the memory that the runtime allocates for the buffer from now on.
void raise_alignment(buffer_impl &buffer, std::size_t alignment);

/// Each replaces the destination. A null pointer or an empty writer means none.
void set_final_data(buffer_impl &buffer, void *destination);
void set_final_data(buffer_impl &buffer, final_data_writer writer);
void set_write_back(buffer_impl &buffer, bool enabled);

struct access_setup {
  byte_region region; ///< what it covers; its first byte is accessor_slot::data
  interval whole;     ///< the bytes of its buffer or sub-buffer
  bool writes = false;
  bool discards = false;      ///< no_init: the old contents of the region are not needed
  bool for_host_task = false; ///< target::host_task
};

/// An accessor for commands, which `require` gives to a handler. The caller owns one reference.
/// It keeps the buffer's memory alive, but does not put off the buffer's write-back.
accessor_impl *make_accessor_impl(const std::shared_ptr<buffer_impl> &buffer,
                                  const access_setup &setup);

/// A host accessor: waits until the host has the region, which it holds until the last release.
accessor_impl *make_host_accessor_impl(const std::shared_ptr<buffer_impl> &buffer,
                                       const access_setup &setup);

} // namespace sycl::detail
