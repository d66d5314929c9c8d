#include "cuda/reclaimer.hpp"

#include "common/threads.hpp"
#include "cuda/objects.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace spoke::cuda {

std::shared_ptr<stream_load> reclaimer::add_stream() {
  auto made = std::make_shared<stream_load>();
  const std::lock_guard lock(mutex_);
  if (streams_.size() == streams_.capacity())
    std::erase_if(streams_, [](const auto &each) { return each.expired(); });
  streams_.push_back(made);
  return made;
}

void reclaimer::note_done(stream_load &load, std::uint64_t done) {
  for (std::uint64_t known = load.done;
       known < done && !load.done.compare_exchange_weak(known, done);) {
  }
  run_if_idle();
}

reclaimer::ticket reclaimer::post(std::function<void()> job, std::size_t bytes,
                                  std::size_t urgent_bytes) {
  const std::lock_guard lock(mutex_);
  jobs_.push_back({std::move(job), bytes});
  has_jobs_ = true;
  bytes_ += bytes;
  urgent_bytes_ = urgent_bytes;
  return ++posted_;
}

/// Under the lock.
bool reclaimer::is_due() const {
  if (has_stopped_ || jobs_.empty()) return false;
  return bytes_ >= urgent_bytes_ || std::ranges::all_of(streams_, [](const auto &each) {
           const std::shared_ptr<stream_load> load = each.lock();
           return !load || load->done >= load->given;
         });
}

void reclaimer::run_if_idle() {
  if (!has_jobs_.load(std::memory_order_relaxed)) return;
  std::unique_lock lock(mutex_);
  if (is_served_ || !is_due()) return;
  stop_all_at_exit();
  is_served_ = plugin::start_thread([this] { serve(); }) == 0;
  progressed_.wait_for(lock, std::chrono::milliseconds(20), [&] { return !is_served_; });
}

void reclaimer::wait_for(ticket last) {
  std::unique_lock lock(mutex_);
  for (;;) {
    progressed_.wait(lock, [&] { return done_ >= last || !is_served_; });
    if (done_ >= last) return;
    is_served_ = true;
    run_next(lock);
    is_served_ = false;
    progressed_.notify_all();
  }
}

void reclaimer::wait_for_all() {
  std::unique_lock lock(mutex_);
  const ticket last = posted_;
  lock.unlock();
  wait_for(last);
}

void reclaimer::serve() {
  pthread_setname_np(pthread_self(), "spoke-cuda-free");
  // In the default mode, a free would spoil a stream capture that the user has under way.
  CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
  driver::exchange_capture_mode.unchecked(&mode);
  std::unique_lock lock(mutex_);
  while (is_due()) run_next(lock);
  is_served_ = false;
  progressed_.notify_all();
}

void reclaimer::run_next(std::unique_lock<std::mutex> &lock) {
  job next = std::move(jobs_.front());
  jobs_.pop_front();
  has_jobs_ = !jobs_.empty();
  bytes_ -= next.bytes;
  lock.unlock();
  std::exchange(next.run, nullptr)();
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
