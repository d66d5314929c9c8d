// The owner of an allocation that the runtime makes for its own use.
#pragma once

#include <runtime/platform/context_impl.hpp>
#include <runtime/platform/device_impl.hpp>

namespace sycl::detail {

/// The context must outlive it.
class device_memory {
public:
  device_memory(const context_impl &context, const device_impl &device, std::size_t bytes,
                std::size_t alignment = 128, pi_memory_kind kind = PI_MEMORY_DEVICE)
      : context_(context), device_(device), bytes_(bytes), kind_(kind),
        address_(context.get_plugin().get<void *, &pi_plugin::memory_allocate>(
            context.handle(), device.handle(), kind, bytes, alignment)) {}
  device_memory(const device_memory &) = delete;
  ~device_memory() {
    context_.get_plugin().try_call<&pi_plugin::memory_free>(context_.handle(), device_.handle(),
                                                            kind_, address_);
  }

  std::byte *data() const noexcept { return static_cast<std::byte *>(address_); }
  std::size_t size() const noexcept { return bytes_; }
  pi_memory_kind kind() const noexcept { return kind_; }

private:
  const context_impl &context_;
  const device_impl &device_;
  std::size_t bytes_;
  pi_memory_kind kind_;
  void *address_;
};

} // namespace sycl::detail
