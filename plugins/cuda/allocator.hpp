// One native context's memory. Freeing never waits: a block is kept for reuse, or goes to the GPU's
// reclaimer.
#pragma once

#include "common/block_registry.hpp"
#include "cuda/reclaimer.hpp"
#include "cuda/shared_results.hpp"
#include "cuda/stream_end.hpp"

#include <map>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

namespace spoke::cuda {

/// The least that the driver promises of an allocation's address.
inline constexpr std::size_t natural_alignment = 256;

class device_context;

struct pointer_argument {
  std::uint32_t offset; ///< in the argument block
  bool is_written;
};

/// A block that it has kept costs no call of the driver.
class allocator {
public:
  allocator(device_context &home, pi_device_t &device) : home_(home), device_(device) {}

  void *allocate(pi_memory_kind kind, std::size_t bytes, std::size_t alignment);
  /// With `last_use`, which has been closed, that stream's work may still be using the memory.
  void free(void *address, std::shared_ptr<stream_end> last_use = nullptr);
  bool owns(void *address);
  /// Whether it is sure that no written pointer reaches the allocation of another. Each must be
  /// null or the start of an allocation of its own, and cannot also be the end of another's.
  bool are_distinct(const void *arguments, std::span<const pointer_argument> pointers);

  /// Returns when the driver has back all that this context has freed.
  void give_all_back();
  /// The same, and what the GPU's other contexts are giving back.
  void make_room();
  /// For memory of another kind: `job` frees it, in this context, when that holds nobody up.
  void give_back_later(std::function<void()> job, std::size_t bytes);

  shared_results results;

private:
  struct block {
    pi_memory_kind kind;
    std::size_t bytes;
    void *base = nullptr;
    std::size_t asked_bytes = 0;
    plugin::block_registry::entry entry = {};
    std::shared_ptr<stream_end> last_use = nullptr;
  };

  static void give_back(const block &unused) noexcept;
  // These are called under the lock.
  void spend_cached_blocks();
  void hand_over_spent_blocks();
  void hand_over(std::function<void()> job, std::size_t bytes);

  device_context &home_;
  pi_device_t &device_;
  std::mutex mutex_;
  std::unordered_map<void *, block> live_;
  std::multimap<std::pair<pi_memory_kind, std::size_t>, block> cached_;
  std::vector<block> spent_; ///< neither in use nor to be used again
  std::size_t cached_bytes_ = 0, spent_bytes_ = 0;
  reclaimer::ticket last_handed_over_ = 0;
};

} // namespace spoke::cuda
