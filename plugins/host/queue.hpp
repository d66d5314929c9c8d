// An in-order queue. At any time at most one thread, its driver, runs its commands: a worker of the
// pool, or a thread that would otherwise wait for them.
#pragma once

#include "launch.hpp"
#include "thread_pool.hpp"

#include <spoke/pi.h>

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <memory>
#include <mutex>
#include <span>
#include <variant>
#include <vector>

namespace spoke::host {

class queue;

/// The point after a queue's first `position` commands.
struct event {
  std::shared_ptr<queue> source;
  std::uint64_t position = 0;
  std::shared_ptr<std::uint64_t> nanoseconds; ///< of a timed event, once it is complete
};

/// The commands. Each may come with bytes: a launch's arguments, a fill's pattern.
namespace command {
struct fill {
  std::span<std::byte> to;
};
struct wait {
  std::shared_ptr<queue> source;
  std::uint64_t position;
};
struct read_clock {
  std::shared_ptr<std::uint64_t> nanoseconds;
};
struct step;
/// A graph's nodes, in an order that its edges allow. Its launches never overlap.
struct replay {
  std::shared_ptr<std::vector<step>> steps;
};
using any = std::variant<launch_plan, pi_copy, fill, wait, read_clock, replay>;
struct step {
  std::variant<repeated_launch, pi_copy, fill> work;
  std::vector<std::byte> bytes;
};
} // namespace command

/// Lives for as long as it has a handle, an event or work.
class queue final : public thread_pool::task, public std::enable_shared_from_this<queue> {
public:
  explicit queue(thread_pool &pool) : pool_(pool) { memory_.pool = &pool; }

  void enqueue(command::any work, std::span<const std::byte> bytes = {});

  /// The position of an event recorded now.
  std::uint64_t enqueued() const { return enqueued_.load(std::memory_order_acquire); }
  bool has_reached(std::uint64_t position) const { return completed_ >= position; }
  void wait_until(std::uint64_t position);

  /// A fault fails the events from its command up to the last one enqueued before it was first
  /// thrown. Later work is unaffected.
  void throw_fault_at(std::uint64_t position);
  /// Throws a fault up to `position` that has not been thrown yet.
  void throw_new_fault(std::uint64_t position);

  /// Events are recycled, so that a steady stream of commands allocates nothing.
  std::unique_ptr<event> record();
  static void recycle(std::unique_ptr<event> done);

private:
  struct batch {
    struct entry {
      command::any work;
      std::size_t first_byte, byte_count;
    };
    std::vector<entry> entries;
    std::vector<std::byte> bytes;
    void clear();
  };

  static constexpr std::uint64_t never = UINT64_MAX;

  struct fault {
    std::exception_ptr cause;
    std::uint64_t first, last = never;
  };

  void run() noexcept override;
  bool become_driver();
  void drive_until(std::uint64_t position);
  bool take_batch_or_retire(std::uint64_t position);
  void execute(batch::entry &next);
  void complete_one();
  void sleep_until(std::uint64_t position);
  template <typename Predicate> void throw_fault_if(Predicate applies);

  thread_pool &pool_;
  spin_lock lock_;
  batch pending_;
  std::atomic<std::uint64_t> enqueued_{0};
  bool driven_ = false;
  bool posted_ = false; ///< whether the pool is yet to call run()
  std::vector<std::unique_ptr<event>> spare_events_;
  std::vector<fault> faults_;

  // The driver's own.
  alignas(cache_line_bytes) batch running_;
  std::size_t next_entry_ = 0;
  workspace memory_;

  alignas(cache_line_bytes) std::atomic<std::uint64_t> completed_{0};
  std::atomic<bool> has_faults_{false};
  std::atomic<std::uint64_t> wake_at_{never}; ///< the earliest position that a sleeper awaits
  std::mutex sleep_mutex_;
  std::condition_variable progressed_;
};

} // namespace spoke::host
