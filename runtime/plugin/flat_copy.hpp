// The simplest pi_copy.
#pragma once

#include <spoke/pi.h>

namespace sycl::detail {

inline pi_copy flat_copy(void *to, pi_memory_kind to_kind, const void *from,
                         pi_memory_kind from_kind, std::size_t bytes) {
  return {to, from, to_kind, from_kind, bytes, 1, 1, bytes, bytes, bytes, bytes};
}

} // namespace sycl::detail
