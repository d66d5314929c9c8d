// How many blocks cover a length.
#pragma once

#include <cstdint>

namespace spoke {

/// Does not overflow, however large `value` is.
constexpr std::uint64_t divide_up(std::uint64_t value, std::uint64_t by) {
  return value == 0 ? 0 : (value - 1) / by + 1;
}

} // namespace spoke
