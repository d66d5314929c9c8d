// The clock in which event_get_time answers.
#pragma once

#include <chrono>
#include <cstdint>

namespace spoke::plugin {

inline std::uint64_t host_nanoseconds() {
  return std::chrono::steady_clock::now().time_since_epoch() / std::chrono::nanoseconds(1);
}

} // namespace spoke::plugin
