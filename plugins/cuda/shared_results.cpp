#include "cuda/shared_results.hpp"

#include <cstring>
#include <utility>

namespace spoke::cuda {
namespace {

/// The driver's CU_DEVICE_CPU.
constexpr CUdevice host = -1;

/// A failure only leaves the page to the driver.
void keep_on_host(const void *address, bool keeps, CUdevice gpu) {
  driver::advise.unchecked(
      to_device(address), shared_results::page_bytes,
      keeps ? CU_MEM_ADVISE_SET_PREFERRED_LOCATION : CU_MEM_ADVISE_UNSET_PREFERRED_LOCATION, host);
  driver::advise.unchecked(to_device(address), shared_results::page_bytes,
                           keeps ? CU_MEM_ADVISE_SET_ACCESSED_BY : CU_MEM_ADVISE_UNSET_ACCESSED_BY,
                           gpu);
}

} // namespace

bool shared_results::wants(std::size_t bytes) {
  constexpr std::size_t largest = 64, most_pages = 256;
  const std::lock_guard lock(mutex_);
  return bytes <= largest && is_on_host_.size() < most_pages;
}

void shared_results::add(const void *address) {
  const std::lock_guard lock(mutex_);
  is_on_host_[address] = false;
}

void shared_results::forget(const void *address, CUdevice gpu) {
  const std::lock_guard lock(mutex_);
  if (const auto node = is_on_host_.extract(address); node && node.mapped()) {
    keep_on_host(address, false, gpu);
    --on_host_;
  }
}

void shared_results::place(const pi_launch &launch, std::size_t argument_bytes, CUdevice gpu,
                           CUstream stream) {
  if (!launch.results && on_host_ == 0) return;
  const std::lock_guard lock(mutex_);
  for (std::size_t word = 0; word < argument_bytes / 8; ++word) {
    std::uintptr_t address = 0;
    std::memcpy(&address, static_cast<const std::byte *>(launch.arguments) + 8 * word, 8);
    const auto found = is_on_host_.find(reinterpret_cast<const void *>(address & -page_bytes));
    if (found == is_on_host_.end()) continue;
    auto &[page, is_on_host] = *found;
    if (word < 64 && launch.results >> word & 1) {
      if (std::exchange(is_on_host, true)) continue;
      keep_on_host(page, true, gpu);
      ++on_host_;
    } else {
      // Each access by a whole launch, and above all each atomic one, would cross the bus.
      if (is_on_host) {
        keep_on_host(page, false, gpu);
        driver::prefetch.unchecked(to_device(page), page_bytes, gpu, stream);
        --on_host_;
      }
      is_on_host_.erase(found);
    }
  }
}

} // namespace spoke::cuda
