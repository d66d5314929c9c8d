// The wait for commands at exit, and before a library with kernels is unloaded.
#pragma once

#include <runtime/execute/work_queue.hpp>

#include <utility>

namespace sycl::detail {

/// Waits for the commands that can still finish. At exit, a queue that other threads go on
/// submitting to is given up after a while, since its work may never end.
void drain_queues() noexcept;

/// For whoever is about to issue a parked command during exit, so that the driver runs dry.
void hold_if_given_up(const work_queue &queue);

/// Spans a call of `submit`, which may be inside a driver, so that exit lets it end. One that
/// another thread begins during exit is held back for a while, so that the process is gone before
/// it meets a driver that has shut down. It goes on in the end, since a static destructor may be
/// waiting for it.
class submission_under_way {
public:
  explicit submission_under_way(work_queue &queue)
      : queue_(queue), outer_(std::exchange(innermost_, this)) {
    ++queue_.submitters;
    if (exiting()) [[unlikely]]
      begin_during_exit();
  }
  submission_under_way(const submission_under_way &) = delete;
  ~submission_under_way() {
    --queue_.submitters;
    innermost_ = outer_;
  }

  /// How many this thread is inside of: a command group or a native command may call exit.
  static unsigned count_own(const work_queue &queue) noexcept;

private:
  void begin_during_exit();

  static inline thread_local const submission_under_way *innermost_ = nullptr;
  work_queue &queue_;
  const submission_under_way *outer_;
};

} // namespace sycl::detail
