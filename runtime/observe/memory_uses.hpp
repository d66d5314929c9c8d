// The memory that an operation reads and writes through pointers, as far as that can be known.
#pragma once

#include <runtime/execute/operation.hpp>

namespace sycl::detail {

struct memory_use {
  const std::byte *address;
  /// All of these are touched, and no others. 0 when it may be any part of the allocation.
  std::size_t bytes;
  bool writes;
  bool is_by_kernel;
  /// False for a kernel that follows other addresses too: it may leave this one alone, or only
  /// read.
  bool is_certain;
};

std::vector<memory_use> memory_uses_of(const operation::any &work);

} // namespace sycl::detail
