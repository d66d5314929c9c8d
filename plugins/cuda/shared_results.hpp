// A reduction's variable in shared USM is mostly written once by the GPU and then read by the host.
// Managed memory would fault and move its page both ways, which takes longer than a large sum does.
// So a small allocation that serves only for that stays on the host, and the GPU writes it there.
#pragma once

#include "cuda/driver.hpp"

#include <spoke/pi.h>

#include <atomic>
#include <mutex>
#include <unordered_map>

namespace spoke::cuda {

class shared_results {
public:
  /// Advice holds for whole pages, so an allocation that may get it needs one to itself.
  static constexpr std::size_t page_bytes = 4096;

  /// Whether a shared allocation of this size should get a page, and be added.
  bool wants(std::size_t bytes);
  void add(const void *address);
  /// For one that is freed, or that the user places. The context is current.
  void forget(const void *address, CUdevice gpu);

  /// Called before each launch of more than one work-item, with the context current.
  void place(const pi_launch &launch, std::size_t argument_bytes, CUdevice gpu, CUstream stream);

private:
  std::mutex mutex_;
  std::unordered_map<const void *, bool> is_on_host_;
  std::atomic<std::size_t> on_host_{0};
};

} // namespace spoke::cuda
