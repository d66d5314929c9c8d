// cuMemFree and cuMemFreeHost wait for all work on the GPU, so a thread of ours calls them.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>

namespace spoke::cuda {

/// Runs one GPU's jobs in order, on a thread that lives while there are any. Where no thread can be
/// started, and once the process exits, a job runs only when somebody waits for it. It is never
/// destroyed.
class reclaimer {
public:
  /// A job's place in the order. 0 is before all.
  using ticket = std::uint64_t;

  /// The job must not throw.
  ticket post(std::function<void()> job);
  void wait_for(ticket last);
  void wait_for_all();

private:
  void start_if_needed();
  void serve();
  void run_next(std::unique_lock<std::mutex> &lock);
  static void stop_all_at_exit();

  std::mutex mutex_;
  std::condition_variable progressed_;
  std::deque<std::function<void()>> jobs_;
  ticket posted_ = 0, done_ = 0;
  bool is_served_ = false; ///< by our thread or by one that waits
  bool has_stopped_ = false;
};

} // namespace spoke::cuda
