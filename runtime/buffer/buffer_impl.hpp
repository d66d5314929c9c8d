// The user's share in a buffer. Its end is the buffer's write-back.
#pragma once

#include <runtime/buffer/buffer_calls.hpp>
#include <runtime/buffer/buffer_storage.hpp>

namespace sycl::detail {

/// Where a buffer's contents go at its end: to `address`, to `writer`, or nowhere.
struct final_data {
  void *address = nullptr;
  final_data_writer writer = nullptr;
  bool is_enabled = true;
};

class buffer_impl {
public:
  buffer_impl(buffer_setup setup, const property_list &properties);
  buffer_impl(const buffer_impl &) = delete;
  ~buffer_impl();

  void set_destination(void *address, final_data_writer writer);
  void set_write_back(bool is_enabled);

  const std::shared_ptr<buffer_storage> storage;
  /// Of a buffer from make_buffer.
  std::shared_ptr<native_reference> native;

private:
  void choose_host_memory(std::unique_lock<spin_lock> &lock);

  spin_lock lock_;
  final_data final_;
};

} // namespace sycl::detail
