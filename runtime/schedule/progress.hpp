// How far one in-order native queue is known to have come. Its commands are numbered from 1.
#pragma once

#include <runtime/support/locks.hpp>

#include <algorithm>

namespace sycl::detail::schedule {

class progress {
public:
  /// Gives the next command's position. One thread at a time may call it.
  std::uint64_t append() noexcept {
    const std::uint64_t position = issued_.load(std::memory_order_relaxed) + 1;
    issued_.store(position, std::memory_order_release);
    return position;
  }

  /// Some command between these has failed, or may have. Called before they are said to have ended.
  void doubt(std::uint64_t first, std::uint64_t last) noexcept {
    lower(first_doubted_, first);
    raise(last_doubted_, last);
  }

  void end_through(std::uint64_t position) noexcept { raise(ended_, position); }

  std::uint64_t issued() const noexcept { return issued_.load(std::memory_order_acquire); }
  std::uint64_t ended() const noexcept { return ended_.load(std::memory_order_acquire); }
  bool is_idle() const noexcept { return ended() == issued(); }
  bool has_ended(std::uint64_t position) const noexcept { return position <= ended(); }

  /// Doubt covers all that lies between the first failure and the last, so it takes no memory.
  bool is_doubted(std::uint64_t position) const noexcept {
    interleave();
    return position <= last_doubted_.load(std::memory_order_acquire) &&
           position >= first_doubted_.load(std::memory_order_acquire);
  }
  bool has_succeeded(std::uint64_t position) const noexcept {
    return has_ended(position) && !is_doubted(position);
  }

private:
  static void raise(std::atomic<std::uint64_t> &mark, std::uint64_t to) noexcept {
    interleave();
    for (std::uint64_t known = mark; known < to && !mark.compare_exchange_weak(known, to);) {
    }
  }
  static void lower(std::atomic<std::uint64_t> &mark, std::uint64_t to) noexcept {
    for (std::uint64_t known = mark; known > to && !mark.compare_exchange_weak(known, to);) {
    }
  }

  std::atomic<std::uint64_t> issued_ = 0, ended_ = 0;
  std::atomic<std::uint64_t> first_doubted_ = UINT64_MAX, last_doubted_ = 0;
};

} // namespace sycl::detail::schedule
