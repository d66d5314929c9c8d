// The memory that kernels which run one after another share for reductions and the root group.
#pragma once

#include <runtime/memory/device_memory.hpp>

#include <list>

namespace sycl::detail {

/// Its owner lets one thread use it at a time.
class scratch_memory {
public:
  /// An allocation is at least `smallest`, so that few are outgrown.
  scratch_memory(const context_impl &context, const device_impl &device, std::size_t smallest)
      : context_(context), device_(device), smallest_(smallest) {}

  /// The address for a scratch_slot. Those given earlier stay valid.
  std::byte *reserve(std::size_t bytes);
  bool has_room_for(std::size_t bytes) const noexcept;
  /// The address of the root group's barrier.
  std::byte *root_state();

  /// Enqueues the zeroing that kernels expect, unless they have left it so.
  void clean_on(pi_queue queue);
  /// A kernel that fails may not leave it as it must.
  void distrust() noexcept { is_clean_ = false; }

private:
  const context_impl &context_;
  const device_impl &device_;
  const std::size_t smallest_;
  std::list<device_memory> blocks_; ///< the last is in use; earlier kernels may still have the rest
  std::atomic<bool> is_clean_ = false;
};

} // namespace sycl::detail
