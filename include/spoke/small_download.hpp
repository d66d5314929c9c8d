// A loop that tests for convergence reads a number back after each kernel. A plugin whose copies of
// pageable memory block makes such a copy without holding up other threads, however long its queue
// takes to get there. So the runtime may issue it while the kernel still runs.
#pragma once

#include <spoke/pi.h>

#include <cstddef>

namespace spoke {

inline constexpr std::size_t small_download_bytes = 16 << 10;

inline bool is_small_download(const pi_copy &copy) {
  return copy.from_kind == PI_MEMORY_DEVICE && copy.to_kind == PI_MEMORY_PAGEABLE &&
         copy.rows * copy.slices == 1 && copy.bytes != 0 && copy.bytes <= small_download_bytes;
}

} // namespace spoke
