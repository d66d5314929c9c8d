// The threads that drive queues and share out kernels. docs/performance.md says why the pool is our
// own.
#pragma once

#include "memory.hpp"
#include "spin.hpp"

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

namespace spoke::host {

/// Workers start when there is work for them, poll for a short while after it, and then sleep.
/// The pool is never destroyed, so it serves static destructors too.
class thread_pool {
public:
  /// Work for one thread, which may block. Tasks run beside one another, even beyond the cores.
  class task {
  public:
    virtual void run() noexcept = 0;

  protected:
    ~task() = default;
  };

  /// Work on a range of indices, which several threads share.
  class loop {
  public:
    virtual void run(std::uint64_t begin, std::uint64_t end, workspace &memory) noexcept = 0;

  protected:
    ~loop() = default;
  };

  static thread_pool &instance();

  /// Throws unless there is at least one worker, without which posted work would never start.
  void require_a_worker();

  void post(std::shared_ptr<task> work);
  /// Takes back a posted task, unless a worker has it already. The caller keeps it alive.
  bool retract(const task &work);

  /// Runs `body` over [0, count) on this thread, and on workers while there are idle cores.
  void run_loop(loop &body, std::uint64_t count, workspace &memory);

private:
  class shared_loop;

  /// Workers to set going once the lock is released.
  struct recruits {
    unsigned woken = 0, first_new = 0, started = 0;
  };

  explicit thread_pool(unsigned cores) : cores_(cores) {}

  recruits recruit();
  void rouse(const recruits &workers);
  int start_worker(unsigned worker);
  [[noreturn]] void serve(unsigned worker);
  bool run_a_task();
  void help_a_loop(unsigned worker, workspace &memory);
  bool poll_for_work();
  void sleep();
  void wait_for_helpers(const shared_loop &work);

  const unsigned cores_;
  std::mutex first_worker_mutex_; ///< held until it is known whether that one has started

  spin_lock lock_;
  std::vector<std::shared_ptr<task>> tasks_;
  std::vector<shared_loop *> loops_;
  unsigned workers_ = 0, searching_ = 0, sleeping_ = 0;
  unsigned looping_ = 0; ///< threads inside loops, workers or not

  // What searching workers poll, written under the lock.
  alignas(cache_line_bytes) std::atomic<bool> has_tasks_{false};
  alignas(cache_line_bytes) std::atomic<bool> has_seats_{false};

  alignas(cache_line_bytes) std::mutex sleep_mutex_;
  std::condition_variable work_arrived_, helper_left_;
  unsigned wake_ups_ = 0;
  std::atomic<unsigned> owners_asleep_{0};
};

} // namespace spoke::host
