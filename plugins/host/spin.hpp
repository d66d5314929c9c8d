// Short waits, for which sleeping in the operating system would cost more than the wait itself.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <thread>

namespace spoke::host {

inline constexpr std::size_t cache_line_bytes = 64;

/// Polls `ready` for about a microsecond.
template <typename Predicate> bool poll_briefly(Predicate ready) {
  for (int poll = 0; poll < 32; ++poll) {
    if (ready()) return true;
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
  }
  return false;
}

/// The same, and then offers the core to any thread that needs it.
template <typename Predicate> bool spin_once(Predicate ready) {
  if (poll_briefly(ready)) return true;
  std::this_thread::yield();
  return false;
}

/// Whether `ready` came true within `limit`.
template <typename Predicate> bool spin_for(std::chrono::microseconds limit, Predicate ready) {
  if (ready()) return true;
  const auto deadline = std::chrono::steady_clock::now() + limit;
  do {
    if (spin_once(ready)) return true;
  } while (std::chrono::steady_clock::now() < deadline);
  return false;
}

/// A lock for sections of a few instructions.
class spin_lock {
public:
  void lock() {
    while (locked_.exchange(true, std::memory_order_acquire))
      spin_once([&] { return !locked_.load(std::memory_order_relaxed); });
  }
  void unlock() { locked_.store(false, std::memory_order_release); }

private:
  std::atomic<bool> locked_{false};
};

} // namespace spoke::host
