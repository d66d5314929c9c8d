// For the memory of devices that are the CPU itself.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>

namespace spoke::plugin {

/// Kernels stride across large arrays, which overwhelms the TLB when pages are small.
inline void prefer_huge_pages(void *data, std::size_t bytes) {
  constexpr std::uintptr_t huge_page = 2 << 20;
  const auto address = reinterpret_cast<std::uintptr_t>(data);
  const std::uintptr_t first = (address + huge_page - 1) / huge_page * huge_page;
  const std::uintptr_t last = (address + bytes) / huge_page * huge_page;
  if (first < last) madvise(reinterpret_cast<void *>(first), last - first, MADV_HUGEPAGE);
}

} // namespace spoke::plugin
