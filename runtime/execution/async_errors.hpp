// The errors of one queue that no handler has seen yet.
#pragma once

#include <sycl/exception.hpp>

#include <mutex>

namespace sycl::detail {

class async_errors {
public:
  /// With no handler, errors end the program when they are delivered.
  explicit async_errors(async_handler handler) : handler_(std::move(handler)) {}
  async_errors(const async_errors &) = delete;
  /// Prints what is left, so that no failure passes unseen.
  ~async_errors();

  void add(std::exception_ptr error);
  void deliver();

private:
  const async_handler handler_;
  std::mutex mutex_;
  std::vector<std::exception_ptr> errors_;
};

} // namespace sycl::detail
