// Turns the operands of sycl::stream into text.
#pragma once

#include "field_value.hpp"

#include <ios>
#include <map>
#include <span>
#include <sstream>
#include <string>
#include <utility>

namespace spoke::print {

/// Keeps each work-item's text apart until it flushes, so that lines never mix.
class stream_formatter {
public:
  /// Flushed text is added to `output`.
  explicit stream_formatter(std::string &output);

  void write(const record &from, std::span<const field_value> operands);

  /// The flush that ends a kernel, in the order of the work-items.
  void flush_all();

private:
  /// One work-item's use of one stream.
  struct statement {
    std::string text;
    std::ios::fmtflags flags = std::ios::dec | std::ios::boolalpha;
    int precision = 6;
    int width = 0;             ///< of every number, up to the next flush
    bool width_is_new = false; ///< text is padded only right after setw
  };

  void apply(statement &current, const field_value &manipulator);
  void add_value(statement &current, const field_value &value);
  void flush(statement &current);

  std::string &output_;
  std::map<std::pair<std::uint32_t, std::uint64_t>, statement> statements_;
  std::ostringstream scratch_;
};

} // namespace spoke::print
