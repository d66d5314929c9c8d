// An accessor's part of a buffer.
#pragma once

#include <runtime/buffer/buffer_calls.hpp>
#include <runtime/buffer/buffer_storage.hpp>

namespace sycl::detail {

class accessor_impl final : public recycled<accessor_impl> {
public:
  accessor_impl(std::shared_ptr<buffer_storage> bytes, const access_setup &how)
      : storage(std::move(bytes)), setup(how) {}
  ~accessor_impl();

  std::size_t first_byte() const noexcept { return setup.region.first; }
  /// Of its first byte, from the start of its buffer or sub-buffer.
  std::size_t offset() const noexcept { return setup.region.first - setup.whole.begin; }
  bool is_host_accessor() const noexcept { return hold_ != nullptr; }

  /// Makes it a host accessor: waits for the data, and holds later commands back while it lives.
  void acquire(std::shared_ptr<buffer_impl> buffer);

  const std::shared_ptr<buffer_storage> storage;
  const access_setup setup;
  mutable std::atomic<std::byte *> host_address = nullptr;
  std::atomic<std::uint32_t> references = 0;

private:
  std::shared_ptr<buffer_impl> buffer_; ///< a host accessor puts off the write-back
  command_ref hold_;
};

inline void intrusive_ptr_add_ref(accessor_impl *held) noexcept { retain(held); }
inline void intrusive_ptr_release(accessor_impl *held) noexcept { release(held); }

/// Why a kernel of the device cannot use the accessor, if it cannot.
std::optional<std::string> why_unusable(const accessor_impl &accessor, const device_impl &device);

struct requirement {
  boost::intrusive_ptr<accessor_impl> accessor;
  std::optional<buffer_place_ref> place = std::nullopt;
  bool discards = false;
};

} // namespace sycl::detail
