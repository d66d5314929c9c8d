#include <runtime/execution/async_errors.hpp>

#include <cstdio>
#include <utility>

namespace sycl::detail {
namespace {

void print(const std::vector<std::exception_ptr> &errors, const char *why) {
  constexpr std::size_t most_printed = 8;
  for (std::size_t index = 0; index < std::min(errors.size(), most_printed); ++index) {
    try {
      std::rethrow_exception(errors[index]);
    } catch (const std::exception &error) {
      std::fprintf(stderr, "Spoke: an asynchronous error %s: %s\n", why, error.what());
    } catch (...) {
      std::fprintf(stderr, "Spoke: an asynchronous error %s, of a type that has no message\n", why);
    }
  }
  if (errors.size() > most_printed)
    std::fprintf(stderr, "Spoke: and %zu more\n", errors.size() - most_printed);
}

} // namespace

async_errors::~async_errors() { print(errors_, "was never asked for"); }

void async_errors::add(std::exception_ptr error) {
  const std::lock_guard lock(mutex_);
  errors_.push_back(std::move(error));
}

void async_errors::deliver() {
  std::unique_lock lock(mutex_);
  std::vector<std::exception_ptr> taken = std::exchange(errors_, {});
  lock.unlock();
  if (taken.empty()) return;
  if (handler_) return handler_(exception_list(std::move(taken)));
  print(taken, "has no async_handler");
  std::terminate();
}

} // namespace sycl::detail
