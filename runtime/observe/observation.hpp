// What is known of a command beyond what running it needs. It has this only while it is observed.
#pragma once

#include <runtime/graph/operation.hpp>
#include <sycl/detail/source_position.hpp>

#include <fstream>
#include <string>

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
};

std::string to_string(source_position where);

struct description {
  const char *kind; ///< such as "kernel" or "copy"
  std::string name; ///< such as the kernel's, or "copy to device"
  std::size_t bytes = 0;
};
description describe(const operation::any &work);

/// `text` as a string of the DOT language, with its quotes.
std::string dot_string(std::string_view text);

/// Throws errc::runtime with the system's reason.
std::ofstream open_for_writing(const std::string &path);

} // namespace sycl::detail
