// Copies and fills. Large ones are shared between threads, since one core cannot saturate memory.
#pragma once

#include "memory.hpp"

#include <spoke/pi.h>

#include <cstddef>
#include <span>

namespace spoke::host {

void copy(const pi_copy &region, workspace &memory);

/// `to` is a whole number of patterns long.
void fill(std::span<std::byte> to, std::span<const std::byte> pattern, workspace &memory);

} // namespace spoke::host
