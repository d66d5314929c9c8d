// Kernels often divide their ids by their arguments, which no device does quickly. A plugin works
// out such a divisor's reciprocal once for the launch, and the kernel multiplies by that.
#pragma once

#include <bit>
#include <compare>
#include <cstdint>
#include <cstring>
#include <sstream>
#include <string>
#include <vector>

namespace spoke {

/// The product, modulo 2^32, of some 32-bit words of the arguments.
struct divisor {
  bool is_signed = false;
  std::vector<std::uint32_t> offsets = {};

  /// In an image's variants, a word such as "over=s8*12" or "over=u16" names one.
  static constexpr std::string_view prefix = "over=";

  std::string word() const {
    std::string text = std::string(prefix) + (is_signed ? 's' : 'u');
    for (const std::uint32_t offset : offsets) text += std::to_string(offset) + '*';
    text.pop_back();
    return text;
  }

  static divisor from_word(const std::string &word) {
    divisor made{word.at(prefix.size()) == 's'};
    std::istringstream factors(word.substr(prefix.size() + 1));
    for (std::string offset; std::getline(factors, offset, '*');)
      made.offsets.push_back(std::stoul(offset));
    return made;
  }

  /// A factor in the lower half and a shift in the upper. For the divisor's magnitude d and any n
  /// of 32 bits, n / d is ((n * factor >> 32) + n) >> shift, as Granlund and Montgomery showed.
  std::uint64_t reciprocal_in(const void *arguments) const {
    std::uint32_t value = 1;
    for (const std::uint32_t offset : offsets) {
      std::uint32_t factor = 0;
      std::memcpy(&factor, static_cast<const char *>(arguments) + offset, sizeof factor);
      value *= factor;
    }
    if (is_signed && value >> 31) value = -value;
    if (value == 0) return 0;
    const std::uint64_t shift = std::bit_width(value - 1);
    return shift << 32 | ((((std::uint64_t{1} << shift) - value) << 32) / value + 1);
  }

  auto operator<=>(const divisor &) const = default;
};

} // namespace spoke
