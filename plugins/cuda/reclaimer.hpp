// cuMemFree and cuMemFreeHost wait for all work on the GPU, and hold up every other thread's calls
// meanwhile. So they are put off until the plugin's streams are idle, and then left to a thread of
// ours, since native code may still have work that the plugin does not see.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

namespace spoke::cuda {

/// What a stream has been given, and how much of that a wait has shown to be done. Asking the
/// driver instead would spoil a capture that the user has under way.
struct stream_load {
  std::atomic<std::uint64_t> given = 0, done = 0;

  void add() noexcept { given.fetch_add(1, std::memory_order_relaxed); }
};

/// Runs one GPU's jobs in order, on a thread that lives while there are any. Where no thread can be
/// started, and once the process exits, a job runs only when somebody waits for it. It is never
/// destroyed.
class reclaimer {
public:
  /// A job's place in the order. 0 is before all.
  using ticket = std::uint64_t;

  /// It counts for as long as its owner keeps it.
  std::shared_ptr<stream_load> add_stream();
  /// A wait has shown that this much of the stream's load is done.
  void note_done(stream_load &load, std::uint64_t done);

  /// The job must not throw. Once jobs hold `urgent_bytes` in all, they run although streams are
  /// busy.
  ticket post(std::function<void()> job, std::size_t bytes, std::size_t urgent_bytes);
  /// Starts on the jobs if the streams are idle, and gives them a moment before the caller goes on
  /// to launch what they would wait for.
  void run_if_idle();
  void wait_for(ticket last);
  void wait_for_all();

private:
  struct job {
    std::function<void()> run;
    std::size_t bytes;
  };

  bool is_due() const;
  void serve();
  void run_next(std::unique_lock<std::mutex> &lock);
  static void stop_all_at_exit();

  std::mutex mutex_;
  std::condition_variable progressed_;
  std::vector<std::weak_ptr<stream_load>> streams_;
  std::deque<job> jobs_;
  std::atomic<bool> has_jobs_ = false;
  std::size_t bytes_ = 0, urgent_bytes_ = 0;
  ticket posted_ = 0, done_ = 0;
  bool is_served_ = false; ///< by our thread or by one that waits
  bool has_stopped_ = false;
};

} // namespace spoke::cuda
