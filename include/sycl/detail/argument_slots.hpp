// The members of a kernel's function object that the runtime fills in.
//
// The compiler finds them by these type names and lists their offsets in the image. The runtime
// patches its own copy of the function object's bytes when it issues the command.
#pragma once

#include <spoke/intrinsics.hpp>
#include <sycl/detail/config.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace sycl::detail {

class accessor_impl;
SPOKE_API void retain(accessor_impl *impl) noexcept;
SPOKE_API void release(accessor_impl *impl) noexcept;

/// In every buffer accessor.
struct accessor_slot {
  /// The first element that the accessor covers, so that kernels add no offset.
  void *data = nullptr;
  /// A counted reference on the host; null in an accessor that has no buffer.
  accessor_impl *impl = nullptr;

  accessor_slot() = default;
  /// Takes over the caller's reference.
  explicit accessor_slot(accessor_impl *owned) noexcept : impl(owned) {}

  accessor_slot(const accessor_slot &other) noexcept : data(other.data), impl(other.impl) {
    if (!__spoke_on_device() && impl) retain(impl);
  }
  accessor_slot(accessor_slot &&other) noexcept
      : data(other.data), impl(std::exchange(other.impl, nullptr)) {}
  accessor_slot &operator=(accessor_slot other) noexcept {
    data = other.data;
    std::swap(impl, other.impl);
    return *this;
  }
  ~accessor_slot() {
    if (!__spoke_on_device() && impl) release(impl);
  }
};

/// In every local accessor.
struct local_slot {
  /// That of __spoke_local_memory. An array that needs more finds its own start within its room.
  static constexpr std::size_t most_alignment = 128;
  /// Left free behind each array on the host, in a process that has AddressSanitizer.
  static constexpr std::size_t red_zone_bytes = 64;

  /// From __spoke_local_memory. The handler gives it, counting from 0, and the runtime adds the
  /// kernel's static_local_bytes, rounded up to 128.
  std::size_t offset = 0;
  /// The strides of the outer dimensions, or 0. A target may specialise a kernel on them.
  std::uint32_t row_bytes = 0, slice_bytes = 0;
};

/// Device memory for one launch, as a reduction needs for its partial results.
struct scratch_slot {
  /// This much at the start is zero when the kernel begins, and must be zero again when it ends.
  static constexpr std::size_t zeroed_bytes = 128;
  static constexpr std::size_t alignment = 128;

  void *data = nullptr;
  std::size_t bytes = 0;
};

} // namespace sycl::detail
