// Commands in words, and the files that those go to.
#pragma once

#include <runtime/execute/command.hpp>
#include <sycl/detail/source_position.hpp>

#include <fstream>
#include <string>

namespace sycl::detail {

std::string to_string(source_position where);

struct description {
  const char *kind; ///< such as "kernel" or "copy"
  std::string name; ///< such as the kernel's, or "copy to device"
  std::size_t bytes = 0;
  std::string_view mangled_name = {}; ///< of a kernel
};
description describe(const operation::any &work);

/// Such as "the kernel submitted at app.cpp:15". The command is observed, and has not ended.
std::string in_words(const command &observed);

/// `text` as a string of the DOT language, with its quotes.
std::string dot_string(std::string_view text);

/// Remembers why a write first failed.
class output_file {
public:
  /// Throws `code` with the system's reason.
  explicit output_file(std::string path, errc code = errc::runtime);

  template <typename T> output_file &operator<<(const T &value) {
    file_ << value;
    note_failure();
    return *this;
  }
  /// Writes out all so far and then `ending`, which later text will overwrite.
  void flush_with(std::string_view ending);
  /// Gives a message if not all was written.
  [[nodiscard]] std::optional<std::string> close();
  /// The same, but prints it.
  void close_or_complain();

private:
  void note_failure();

  std::string path_;
  std::ofstream file_;
  std::optional<std::string> failure_;
};

} // namespace sycl::detail
