// The owner of an allocation that the runtime makes for its own use.
#pragma once

#include <runtime/platform/context_impl.hpp>
#include <runtime/platform/device_impl.hpp>

namespace sycl::detail {

/// The context must outlive it.
class device_memory {
public:
  device_memory(const context_impl &context, const device_impl &device, std::size_t bytes,
                std::size_t alignment = 128)
      : context_(context), device_(device), bytes_(bytes),
        address_(context.get_plugin().get<void *, &pi_plugin::memory_allocate>(
            context.handle(), device.handle(), PI_MEMORY_DEVICE, bytes, alignment)) {}
  device_memory(const device_memory &) = delete;
  ~device_memory() {
    context_.get_plugin().try_call<&pi_plugin::memory_free>(context_.handle(), device_.handle(),
                                                            PI_MEMORY_DEVICE, address_);
  }

  std::byte *data() const noexcept { return static_cast<std::byte *>(address_); }
  std::size_t size() const noexcept { return bytes_; }

private:
  const context_impl &context_;
  const device_impl &device_;
  std::size_t bytes_;
  void *address_;
};

inline pi_copy flat_copy(void *to, pi_memory_kind to_kind, const void *from,
                         pi_memory_kind from_kind, std::size_t bytes) {
  return {to, from, to_kind, from_kind, bytes, 1, 1, bytes, bytes, bytes, bytes};
}

} // namespace sycl::detail
