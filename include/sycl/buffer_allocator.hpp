// The default allocators of buffers and images, and how a buffer gets memory from any allocator.
#pragma once

#include <sycl/detail/buffer_core.hpp>

#include <cstddef>
#include <memory>
#include <new>
#include <type_traits>

namespace sycl {

template <typename T> class buffer_allocator {
  static constexpr std::align_val_t alignment() noexcept {
    return std::align_val_t(alignof(T) > 64 ? alignof(T) : 64);
  }

public:
  using value_type = T;

  buffer_allocator() = default;
  template <typename U> buffer_allocator(const buffer_allocator<U> &) noexcept {}

  T *allocate(std::size_t count) {
    if (count > static_cast<std::size_t>(-1) / 2 / sizeof(T)) throw std::bad_array_new_length();
    return static_cast<T *>(::operator new(count * sizeof(T), alignment()));
  }
  void deallocate(T *memory, std::size_t /*count*/) noexcept {
    ::operator delete(const_cast<std::remove_const_t<T> *>(memory), alignment());
  }

  friend bool operator==(const buffer_allocator &, const buffer_allocator &) noexcept {
    return true;
  }
  friend bool operator!=(const buffer_allocator &, const buffer_allocator &) noexcept {
    return false;
  }
};

using image_allocator = buffer_allocator<std::byte>;

namespace detail {

template <typename Allocator> inline constexpr bool is_default_allocator = false;
template <typename T> inline constexpr bool is_default_allocator<buffer_allocator<T>> = true;

template <typename Allocator>
std::shared_ptr<void> allocate_bytes(Allocator allocator, std::size_t bytes) {
  using unit = typename Allocator::value_type;
  const std::size_t count = (bytes + sizeof(unit) - 1) / sizeof(unit);
  unit *const memory = allocator.allocate(count);
  return {const_cast<std::remove_const_t<unit> *>(memory),
          [allocator, memory, count](void *) mutable { allocator.deallocate(memory, count); }};
}

/// A setup with no initial contents.
template <typename Allocator>
buffer_setup setup_with([[maybe_unused]] const Allocator &allocator, std::size_t bytes,
                        std::size_t alignment) {
  buffer_setup setup;
  setup.bytes = bytes;
  setup.alignment = alignment;
  if constexpr (!is_default_allocator<Allocator>)
    setup.allocate = [allocator, bytes] { return allocate_bytes(allocator, bytes); };
  return setup;
}

} // namespace detail
} // namespace sycl
