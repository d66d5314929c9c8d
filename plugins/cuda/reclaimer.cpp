#include "cuda/reclaimer.hpp"

#include "common/threads.hpp"
#include "cuda/objects.hpp"

#include <unistd.h>

#include <cstdlib>

namespace spoke::cuda {

reclaimer::ticket reclaimer::post(std::function<void()> job) {
  const std::lock_guard lock(mutex_);
  jobs_.push_back(std::move(job));
  start_if_needed();
  return ++posted_;
}

void reclaimer::wait_for(ticket last) {
  std::unique_lock lock(mutex_);
  for (;;) {
    progressed_.wait(lock, [&] { return done_ >= last || !is_served_; });
    if (done_ >= last) return start_if_needed();
    is_served_ = true;
    run_next(lock);
    is_served_ = false;
  }
}

void reclaimer::wait_for_all() {
  std::unique_lock lock(mutex_);
  const ticket last = posted_;
  lock.unlock();
  wait_for(last);
}

/// Under the lock.
void reclaimer::start_if_needed() {
  if (is_served_ || has_stopped_ || jobs_.empty()) return;
  stop_all_at_exit();
  is_served_ = plugin::start_thread([this] { serve(); }) == 0;
}

void reclaimer::serve() {
  pthread_setname_np(pthread_self(), "spoke-cuda-free");
  // In the default mode, a free would spoil a stream capture that the user has under way.
  CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
  driver::exchange_capture_mode.unchecked(&mode);
  std::unique_lock lock(mutex_);
  while (!has_stopped_ && !jobs_.empty()) run_next(lock);
  is_served_ = false;
  progressed_.notify_all();
}

void reclaimer::run_next(std::unique_lock<std::mutex> &lock) {
  std::function<void()> job = std::move(jobs_.front());
  jobs_.pop_front();
  lock.unlock();
  job();
  job = nullptr;
  lock.lock();
  ++done_;
  progressed_.notify_all();
}

/// The driver must not shut down under a thread of ours. This handler is registered after the
/// driver's own, and so runs before them.
void reclaimer::stop_all_at_exit() {
  static const pid_t owner = getpid();
  [[maybe_unused]] static const int once = std::atexit([] {
    // A forked child has the locks as they were, but not the threads.
    if (getpid() != owner) return;
    for (const pi_device device : all_devices()) {
      reclaimer &each = device->frees;
      std::unique_lock lock(each.mutex_);
      each.has_stopped_ = true;
      each.progressed_.wait(lock, [&] { return !each.is_served_; });
    }
  });
}

} // namespace spoke::cuda
