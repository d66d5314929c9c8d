// What is known of a command beyond what running it needs. It has this only while it is observed.
#pragma once

#include <spoke/pi.h>

#include <cstdint>
#include <string>
#include <vector>

namespace sycl::detail {

struct observation {
  struct buffer_use {
    std::uint64_t buffer;
    bool writes;
  };

  std::string place; ///< "file:line"; empty for the runtime's own transfers
  /// The commands that it is ordered after, whether or not they are complete by now.
  std::vector<std::uint64_t> follows;
  std::vector<buffer_use> buffers;
  bool follows_whole_queue = false, holds_up_queue = false;
  char variant[PI_VARIANT_BYTES] = {}; ///< of a kernel, once it has been issued
};

} // namespace sycl::detail
