#include <runtime/execute/async_errors.hpp>

#include <runtime/support/process.hpp>

#include <spoke/exit_status.hpp>

#include <cassert>
#include <cstdio>
#include <map>
#include <utility>

namespace sycl::detail {
namespace {

/// The errors of all queues stand in one place, where the end of the process finds them.
struct pending_errors {
  leaf_mutex mutex;
  std::map<const async_errors *, std::vector<std::exception_ptr>> by_queue;
};

std::atomic<bool> has_had_errors = false, has_lost_errors = false;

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

void print_as_lost(const std::vector<std::exception_ptr> &errors) {
  if (errors.empty()) return;
  has_lost_errors = true;
  print(errors, "was never asked for");
}

/// Runs after the program's static destructors.
[[gnu::destructor(101)]] void print_pending_errors() {
  if (!has_had_errors || forked()) return;
  pending_errors &pending = immortal<pending_errors>();
  std::unique_lock lock(pending.mutex);
  const auto left = std::exchange(pending.by_queue, {});
  lock.unlock();
  for (const auto &[queue, errors] : left) print_as_lost(errors);
  if (has_lost_errors) spoke::fail_this_exit();
}

} // namespace

async_errors::async_errors(async_handler handler)
    : had_handler_(handler),
      handler_(handler ? std::make_shared<async_handler>(std::move(handler)) : nullptr) {}

async_errors::~async_errors() { print_as_lost(take()); }

void async_errors::add(std::exception_ptr error) {
  pending_errors &pending = immortal<pending_errors>();
  const std::lock_guard lock(pending.mutex);
  pending.by_queue[this].push_back(std::move(error));
  has_errors_ = has_had_errors = true;
}

std::vector<std::exception_ptr> async_errors::take() {
  if (!has_errors_) return {};
  pending_errors &pending = immortal<pending_errors>();
  const std::lock_guard lock(pending.mutex);
  has_errors_ = false;
  auto own = pending.by_queue.extract(this);
  return own ? std::move(own.mapped()) : std::vector<std::exception_ptr>();
}

void async_errors::deliver() {
  assert(holds_no_lock());
  if (!has_errors_) return;
  std::unique_lock lock(lock_);
  const std::shared_ptr<const async_handler> handler = handler_;
  lock.unlock();
  if (had_handler_ && !handler) return; // it has ended, so they are printed at the queue's end
  std::vector<std::exception_ptr> taken = take();
  if (taken.empty()) return;
  if (handler) return (*handler)(exception_list(std::move(taken)));
  print(taken, "has no async_handler");
  std::terminate();
}

void async_errors::drop_handler() noexcept {
  assert(holds_no_lock());
  std::shared_ptr<const async_handler> ending; // after the lock
  const std::lock_guard lock(lock_);
  ending.swap(handler_);
}

} // namespace sycl::detail
