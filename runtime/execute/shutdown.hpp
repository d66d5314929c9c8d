// The wait for commands at exit, and before a library with kernels is unloaded.
#pragma once

#include <runtime/execute/work_queue.hpp>

namespace sycl::detail {

/// Waits for the commands that can still finish. At exit, a queue that other threads go on
/// submitting to is given up after a while, since its work may never end.
void drain_queues() noexcept;

/// Spans a call of `submit`, which may be inside a driver, so that exit lets it end. One that
/// another thread begins during exit is held back for a while, so that the process is gone before
/// it meets a driver that has shut down. It goes on in the end, since a static destructor may be
/// waiting for it.
class submission_under_way {
public:
  explicit submission_under_way(work_queue &queue) : queue_(queue) {
    queue_.last_submitter.store(std::this_thread::get_id(), std::memory_order_relaxed);
    ++queue_.submitters;
    if (exiting()) [[unlikely]]
      begin_during_exit();
  }
  submission_under_way(const submission_under_way &) = delete;
  ~submission_under_way() { --queue_.submitters; }

private:
  void begin_during_exit();

  work_queue &queue_;
};

} // namespace sycl::detail
