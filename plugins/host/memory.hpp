// Memory comes from the C library, so that AddressSanitizer and Valgrind know every block's bounds.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>

namespace spoke::host {

/// To be freed with std::free. Throws when there is not enough.
void *allocate(std::size_t bytes, std::size_t alignment);

/// Memory that is reused from launch to launch, and does not keep its contents.
class reusable_block {
public:
  /// With `exact` it is a new block: a sanitizer knows where it ends, and it has no old red zones.
  void *get(std::size_t bytes, bool exact) {
    if (exact ? bytes || bytes_ : bytes > bytes_) replace(bytes);
    return data_.get();
  }

private:
  struct freer {
    void operator()(void *data) const { std::free(data); }
  };

  void replace(std::size_t bytes);

  std::unique_ptr<void, freer> data_;
  std::size_t bytes_ = 0;
};

class thread_pool;

/// What a thread needs while it runs kernels.
struct workspace {
  thread_pool *pool = nullptr; ///< for a queue's driver: the threads that share its loops
  reusable_block arguments, local_memory, group_scratch, private_memory;

  using launch_key = std::pair<std::uintptr_t, std::uint64_t>; ///< a variant, and its units of work
  std::array<launch_key, 61> brief_launches{}; ///< each in the place that its sum names
};

} // namespace spoke::host
