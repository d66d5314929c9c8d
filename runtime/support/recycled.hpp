// Spares the allocator the objects that every submission makes and drops.
#pragma once

#include <runtime/support/process.hpp>

#include <array>
#include <atomic>

namespace sycl::detail {

/// The base of a final class `T`. A steady stream of submissions has only a few alive at a time.
template <typename T> class recycled {
public:
  static void *operator new(std::size_t bytes) {
    for (std::atomic<void *> &spare : spares)
      if (spare.load(std::memory_order_relaxed))
        if (void *block = spare.exchange(nullptr, std::memory_order_acquire)) return block;
    return ::operator new(bytes);
  }

  static void operator delete(void *block) noexcept {
    for (std::atomic<void *> &spare : spares)
      if (block && !spare.load(std::memory_order_relaxed) && !has_address_sanitizer())
        block = spare.exchange(block, std::memory_order_acq_rel);
    ::operator delete(block);
  }

private:
  static inline constinit std::array<std::atomic<void *>, 8> spares{};
};

} // namespace sycl::detail
