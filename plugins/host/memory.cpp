#include "memory.hpp"

#include "common/entry.hpp"
#include "device.hpp"

#include <spoke/host_abi.hpp>

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>

namespace spoke::host {
namespace {

/// Kernels stride across large arrays, which overwhelms the TLB when pages are small.
void prefer_huge_pages(void *data, std::size_t bytes) {
  constexpr std::uintptr_t huge_page = 2 << 20;
  const auto address = reinterpret_cast<std::uintptr_t>(data);
  const std::uintptr_t first = (address + huge_page - 1) / huge_page * huge_page;
  const std::uintptr_t last = (address + bytes) / huge_page * huge_page;
  if (first < last) madvise(reinterpret_cast<void *>(first), last - first, MADV_HUGEPAGE);
}

} // namespace

void *allocate(std::size_t bytes, std::size_t alignment) {
  void *data = nullptr;
  // The system may promise more than it has, and kill the process when that is touched.
  if (bytes > device::instance().info().max_allocation_bytes ||
      posix_memalign(&data, std::max<std::size_t>(alignment, host_abi::memory_alignment), bytes))
    throw plugin::error(PI_ERROR_OUT_OF_MEMORY, "the host is out of memory: cannot allocate " +
                                                    std::to_string(bytes) + " bytes");
  prefer_huge_pages(data, bytes);
  return data;
}

void reusable_block::replace(std::size_t bytes) {
  data_.reset(allocate(bytes, host_abi::memory_alignment));
  bytes_ = bytes;
}

} // namespace spoke::host
