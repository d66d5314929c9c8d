// A field of a print record, as the host reads it.
#pragma once

#include <spoke/print_buffer.hpp>

#include <bit>
#include <string_view>

namespace spoke::print {

struct field_value : field {
  std::string_view text;

  std::int64_t as_signed() const {
    return type == field_type::floating ? static_cast<std::int64_t>(as_double())
                                        : static_cast<std::int64_t>(bits);
  }

  /// A negative number wraps at `bytes`.
  std::uint64_t as_unsigned(unsigned bytes) const {
    const auto all = static_cast<std::uint64_t>(as_signed());
    return bytes >= sizeof all ? all : all & ((std::uint64_t{1} << 8 * bytes) - 1);
  }

  double as_double() const {
    if (type != field_type::floating) return static_cast<double>(static_cast<std::int64_t>(bits));
    if (value_bytes == sizeof(double)) return std::bit_cast<double>(bits);
    return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  }

  const void *as_pointer() const { return reinterpret_cast<const void *>(bits); }
};

} // namespace spoke::print
