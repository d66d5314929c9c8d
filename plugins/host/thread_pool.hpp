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
#include <optional>
#include <sched.h>
#include <vector>

namespace spoke::host {

/// Into what a thread's share of a loop is cut. Others take the pieces that it has not begun.
enum class grain : std::uint8_t {
  whole_shares, ///< for a loop so brief that looking at the others' would cost more than it saves
  coarse,
  fine
};

/// Workers start when there is work for them, poll for a short while after it, and then sleep. One
/// that polls is handed a loop directly and is let go by the loop's owner, so a run of short
/// kernels has no threads that contend for the lock. The pool is never destroyed, so it serves
/// static destructors too.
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

  /// A sub-device's pool keeps to its own cores.
  explicit thread_pool(unsigned cores, std::optional<cpu_set_t> place = std::nullopt)
      : cores_(cores), place_(place) {}

  /// Null for the whole processor.
  const cpu_set_t *place() const { return place_ ? &*place_ : nullptr; }

  /// Throws unless there is at least one worker, without which posted work would never start.
  void require_a_worker();

  void post(std::shared_ptr<task> work);
  /// Takes back a posted task, unless a worker has it already. The caller keeps it alive.
  bool retract(const task &work);

  /// Runs `body` over [0, count) on this thread, and on workers while there are idle cores.
  void run_loop(loop &body, std::uint64_t count, grain pieces, workspace &memory);

private:
  class shared_loop;

  /// It lives as long as its thread, which is for ever.
  struct worker {
    // Under the lock.
    shared_loop *counted_in = nullptr; ///< it may have done its part already
    bool polls = false;                ///< whether it is in `polling_`

    alignas(cache_line_bytes) std::atomic<shared_loop *> offer{nullptr}; ///< set under the lock
    unsigned share = 0; ///< of its last loop, and so the one that it prefers; set under the lock
    std::atomic<int> core{-1}; ///< on which it last ran
  };

  /// Workers to set going once the lock is released.
  struct recruits {
    unsigned woken = 0, first_new = 0, started = 0;
  };

  recruits recruit();
  void rouse(const recruits &workers);
  int start_worker(unsigned number);
  [[noreturn]] void serve(unsigned number);

  // These are for a loop's owner.
  void make_offers(shared_loop &work);
  static bool others_have_done_theirs(shared_loop &work);
  void wait_for_helpers(shared_loop &work);

  // These are under the lock.
  unsigned free_seats() const;
  shared_loop *loop_with_a_seat() const;
  void count_in(worker &helper, shared_loop &work);
  void count_out(worker &helper);
  void set_polling(worker &one, bool polls);

  // These are for a worker.
  enum class news : std::uint8_t { none, offer, other };
  news poll_for_work(const worker &self);
  void find_work(worker &self, bool is_tired, workspace &memory);
  void run_task(worker &self, std::unique_lock<spin_lock> &guard);
  void join(worker &self, shared_loop &work, std::unique_lock<spin_lock> &guard, workspace &memory);
  void move_and_join(worker &self, const shared_loop &work, std::unique_lock<spin_lock> &guard,
                     workspace &memory);
  void help(const worker &self, shared_loop &work, workspace &memory);
  void sleep(worker &self, std::unique_lock<spin_lock> &guard);

  const unsigned cores_;
  const std::optional<cpu_set_t> place_;
  std::mutex first_worker_mutex_; ///< held until it is known whether that one has started

  alignas(cache_line_bytes) spin_lock lock_;
  std::vector<std::shared_ptr<task>> tasks_;
  std::vector<shared_loop *> loops_;
  std::vector<worker *> polling_; ///< the searching workers that are sure to see an offer
  unsigned workers_ = 0, searching_ = 0, sleeping_ = 0;
  unsigned looping_ = 0; ///< threads inside loops, workers or not

  // What searching workers poll, set under the lock.
  alignas(cache_line_bytes) std::atomic<bool> has_tasks_{false};
  alignas(cache_line_bytes) std::atomic<bool> has_seats_{false};

  alignas(cache_line_bytes) std::mutex sleep_mutex_;
  std::condition_variable work_arrived_, helper_left_;
  unsigned wake_ups_ = 0;
  alignas(cache_line_bytes) std::atomic<unsigned> owners_asleep_{0};
};

} // namespace spoke::host
