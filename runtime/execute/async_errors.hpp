// The errors of one queue that no handler has seen yet.
//
// Those that are left when the queue or the process ends are printed, and the process then does not
// exit with 0.
#pragma once

#include <runtime/support/locks.hpp>

#include <sycl/exception.hpp>

namespace sycl::detail {

class async_errors {
public:
  /// With no handler, errors end the program when they are delivered.
  explicit async_errors(async_handler handler);
  async_errors(const async_errors &) = delete;
  ~async_errors();

  void add(std::exception_ptr error);
  void deliver();

  /// The user's queue and events each hold the handler, and it ends with the last of them. Commands
  /// do not, since it may hold a buffer whose history holds them.
  void hold_handler() noexcept {
    if (had_handler_) handler_holders_.fetch_add(1, std::memory_order_relaxed);
  }
  void release_handler() noexcept {
    if (had_handler_ && handler_holders_.fetch_sub(1, std::memory_order_acq_rel) == 1)
      drop_handler();
  }

private:
  void drop_handler() noexcept;
  std::vector<std::exception_ptr> take();

  const bool had_handler_;
  std::atomic<bool> has_errors_ = false;
  std::atomic<std::size_t> handler_holders_ = 0;
  spin_lock lock_;
  std::shared_ptr<const async_handler> handler_;
};

} // namespace sycl::detail
