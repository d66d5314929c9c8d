// The time that the host spends on getting devices and kernels ready. Each such step is rare and
// slow, so it is always timed.
#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>

namespace sycl::detail {

enum class cost : unsigned char { finding_devices, making_queues, loading_kernels };

struct cost_total {
  std::atomic<std::uint64_t> count, nanoseconds;
};

inline cost_total &total_of(cost which) noexcept {
  static constinit std::array<cost_total, 3> totals{};
  return totals[static_cast<std::size_t>(which)];
}

/// Spans one such step.
class cost_timer {
public:
  explicit cost_timer(cost which) noexcept : total_(total_of(which)) {}
  cost_timer(const cost_timer &) = delete;
  ~cost_timer() {
    ++total_.count;
    total_.nanoseconds += (std::chrono::steady_clock::now() - start_) / std::chrono::nanoseconds(1);
  }

private:
  cost_total &total_;
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

} // namespace sycl::detail
