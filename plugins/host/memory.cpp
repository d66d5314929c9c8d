#include "memory.hpp"

#include "common/entry.hpp"
#include "common/huge_pages.hpp"
#include "device.hpp"

#include <spoke/host_abi.hpp>

#include <algorithm>

namespace spoke::host {

void *allocate(std::size_t bytes, std::size_t alignment) {
  void *data = nullptr;
  // The system may promise more than it has, and kill the process when that is touched.
  if (bytes > device::instance().info().max_allocation_bytes ||
      posix_memalign(&data, std::max<std::size_t>(alignment, host_abi::memory_alignment), bytes))
    throw plugin::error(PI_ERROR_OUT_OF_MEMORY, "the host is out of memory: cannot allocate " +
                                                    std::to_string(bytes) + " bytes");
  plugin::prefer_huge_pages(data, bytes);
  return data;
}

void reusable_block::replace(std::size_t bytes) {
  data_.reset(allocate(bytes, host_abi::memory_alignment));
  bytes_ = bytes;
}

} // namespace spoke::host
