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

  template <typename Change> void change_final_data(Change change) {
    const std::lock_guard lock(mutex_);
    change(final_);
    // Memory that is not to get the results keeps its contents, where it is not too late for that.
    storage->allow_users_memory(
        storage->setup().host_data_owner ||
        (final_.is_enabled && final_.address == storage->setup().host_data));
  }

  const std::shared_ptr<buffer_storage> storage;
  /// Of a buffer from make_buffer.
  std::shared_ptr<native_reference> native;

private:
  std::mutex mutex_;
  final_data final_;
};

} // namespace sycl::detail
