#include "thread_pool.hpp"

#include "common/entry.hpp"
#include "common/threads.hpp"
#include "device.hpp"
#include "placement.hpp"

#include <boost/container/small_vector.hpp>

#include <pthread.h>

#include <algorithm>
#include <cfenv>
#include <optional>
#include <system_error>

namespace spoke::host {
namespace {

using namespace std::chrono_literals;

/// A few times what it costs to wake a thread.
constexpr auto polling_time = 200us;

/// Workers beyond the cores let a queue run while others are blocked or have every core.
constexpr unsigned spare_workers = 32;

/// Spares the pollers a cache miss when nothing has changed.
void publish(std::atomic<bool> &flag, bool value) {
  if (flag.load(std::memory_order_relaxed) != value) flag.store(value, std::memory_order_relaxed);
}

} // namespace

/// A loop in progress. Each thread has a share of the range, the same from launch to launch so that
/// its cache stays warm, and takes from the others' when its own is done.
class thread_pool::shared_loop {
public:
  shared_loop(loop &body, std::uint64_t count, unsigned threads)
      : seats(threads - 1), body_(body), shares_(threads),
        least_(std::max<std::uint64_t>(1, count / threads / 64)) {
    std::uint64_t next = 0;
    for (unsigned i = 0; i < threads; ++i) {
      shares_[i].next = next;
      next += count / threads + (i < count % threads);
      shares_[i].end = next;
    }
  }

  /// Under the pool's lock.
  unsigned claim_share(unsigned preferred) {
    unsigned index = preferred % shares_.size();
    while (shares_[index].claimed) index = (index + 1) % shares_.size();
    shares_[index].claimed = true;
    return index;
  }

  /// Returns when every index has been taken by some thread.
  void work(unsigned own_share, workspace &memory) {
    for (std::size_t i = 0; i < shares_.size(); ++i) {
      share &part = shares_[(own_share + i) % shares_.size()];
      const std::atomic_ref next(part.next);
      for (std::uint64_t begin = next.load(std::memory_order_relaxed); begin < part.end;) {
        const std::uint64_t left = part.end - begin;
        const std::uint64_t end = begin + std::min(left, std::max(left / 4, least_));
        if (!next.compare_exchange_weak(begin, end, std::memory_order_relaxed)) continue;
        body_.run(begin, end, memory);
        begin = end;
      }
    }
  }

  unsigned seats; ///< how many more helpers it can use; under the pool's lock
  core_set cores; ///< on which its threads joined it; under the pool's lock
  std::atomic<unsigned> helpers{0};

private:
  struct share {
    std::uint64_t next, end;
    bool claimed;
    std::byte apart_from_the_next[cache_line_bytes];
  };

  loop &body_;
  boost::container::small_vector<share, 64> shares_;
  const std::uint64_t least_;
};

thread_pool &thread_pool::instance() {
  static auto *const pool = new thread_pool(device::instance().threads());
  return *pool;
}

void thread_pool::post(std::shared_ptr<task> work) {
  std::unique_lock guard(lock_);
  tasks_.push_back(std::move(work));
  const recruits workers = recruit();
  guard.unlock();
  rouse(workers);
}

bool thread_pool::retract(const task &work) {
  const std::lock_guard guard(lock_);
  const bool found = std::erase_if(tasks_, [&](auto &posted) { return posted.get() == &work; });
  publish(has_tasks_, !tasks_.empty());
  return found;
}

void thread_pool::run_loop(loop &body, std::uint64_t count, workspace &memory) {
  const unsigned threads = std::min<std::uint64_t>(cores_, count);
  if (threads <= 1) return body.run(0, count, memory);

  shared_loop work(body, count, threads);
  const unsigned own_share = work.claim_share(0);
  work.cores.add_own();
  std::unique_lock guard(lock_);
  loops_.push_back(&work);
  ++looping_;
  recruits workers = recruit();
  guard.unlock();
  rouse(workers);
  // A worker that woke on this core must run before it can leave.
  if (workers.woken + workers.started != 0) std::this_thread::yield();

  work.work(own_share, memory);

  guard.lock();
  std::erase(loops_, &work);
  --looping_;
  workers = recruit();
  guard.unlock();
  rouse(workers);
  wait_for_helpers(work);
}

void thread_pool::wait_for_helpers(const shared_loop &work) {
  const auto all_left = [&] { return work.helpers == 0; };
  if (spin_for(polling_time, all_left)) return;
  std::unique_lock guard(sleep_mutex_);
  ++owners_asleep_;
  helper_left_.wait(guard, all_left);
  --owners_asleep_;
}

/// Sees to it that there is a searching worker for each task and seat. Under the lock.
thread_pool::recruits thread_pool::recruit() {
  unsigned seats = 0;
  for (const shared_loop *work : loops_) seats += work->seats;
  seats = std::min(seats, cores_ - std::min(cores_, looping_));
  publish(has_tasks_, !tasks_.empty());
  publish(has_seats_, seats != 0);

  const unsigned wanted = tasks_.size() + seats;
  if (wanted <= searching_) return {};
  recruits workers{.woken = std::min(wanted - searching_, sleeping_), .first_new = workers_};
  workers.started =
      std::min(wanted - searching_ - workers.woken, cores_ + spare_workers - workers_);
  sleeping_ -= workers.woken;
  workers_ += workers.started;
  searching_ += workers.woken + workers.started;
  return workers;
}

void thread_pool::rouse(const recruits &workers) {
  if (workers.woken != 0) {
    {
      const std::lock_guard guard(sleep_mutex_);
      wake_ups_ += workers.woken;
    }
    for (unsigned i = 0; i < workers.woken; ++i) work_arrived_.notify_one();
  }
  // Where the system has no thread to spare, the other workers do the work.
  for (unsigned i = 0; i < workers.started; ++i) start_worker(workers.first_new + i);
}

/// The worker has been counted already. Returns 0 or an errno.
int thread_pool::start_worker(unsigned worker) {
  const int failure = plugin::start_thread([this, worker] { serve(worker); });
  if (failure) {
    const std::lock_guard guard(lock_);
    --workers_;
    --searching_;
  }
  return failure;
}

void thread_pool::require_a_worker() {
  const std::lock_guard first(first_worker_mutex_);
  {
    const std::lock_guard guard(lock_);
    if (workers_ != 0) return;
    workers_ = searching_ = 1;
  }
  if (const int failure = start_worker(0))
    throw plugin::error(
        PI_ERROR_DRIVER,
        "the host device cannot start a thread: " + std::generic_category().message(failure) +
            ". Check ulimit -u, -v and -s, and a container's limit of processes",
        failure);
}

void thread_pool::serve(unsigned worker) {
  pthread_setname_np(pthread_self(), "spoke-host");
  std::fesetenv(FE_DFL_ENV);
  workspace memory;
  for (;;) {
    if (!poll_for_work()) sleep();
    if (!run_a_task()) help_a_loop(worker, memory);
  }
}

/// Tasks are looked at less often than seats: the thread that posted one often takes it back at
/// once, and is faster alone.
bool thread_pool::poll_for_work() {
  const auto deadline = std::chrono::steady_clock::now() + polling_time;
  do {
    if (spin_once([&] { return has_seats_.load(std::memory_order_relaxed); })) return true;
    if (has_tasks_.load(std::memory_order_relaxed)) return true;
  } while (std::chrono::steady_clock::now() < deadline);
  return false;
}

void thread_pool::sleep() {
  {
    const std::lock_guard guard(lock_);
    if (has_tasks_ || has_seats_) return;
    --searching_;
    ++sleeping_;
  }
  std::unique_lock guard(sleep_mutex_);
  work_arrived_.wait(guard, [&] { return wake_ups_ != 0; });
  --wake_ups_;
}

bool thread_pool::run_a_task() {
  if (!has_tasks_.load(std::memory_order_relaxed)) return false;
  std::unique_lock guard(lock_);
  if (tasks_.empty()) return false;
  const std::shared_ptr<task> work = std::move(tasks_.front());
  tasks_.erase(tasks_.begin());
  publish(has_tasks_, !tasks_.empty());
  --searching_;
  guard.unlock();

  work->run();

  guard.lock();
  ++searching_;
  guard.unlock();
  return true;
}

void thread_pool::help_a_loop(unsigned worker, workspace &memory) {
  std::unique_lock guard(lock_);
  const auto open = std::ranges::find_if(loops_, [](auto *work) { return work->seats != 0; });
  if (open == loops_.end() || looping_ >= cores_) return;
  shared_loop &work = **open;
  const unsigned own_share = work.claim_share(worker + 1);
  --work.seats;
  ++work.helpers;
  ++looping_;
  --searching_;
  const auto taken = work.cores.add_own() ? std::nullopt : std::optional(work.cores);
  recruits workers = recruit();
  guard.unlock();
  if (taken) taken->leave();
  rouse(workers);

  work.work(own_share, memory);

  guard.lock();
  work.seats = 0;
  --looping_;
  ++searching_;
  workers = recruit();
  guard.unlock();
  --work.helpers; // from here on, `work` may be gone
  if (owners_asleep_ != 0) {
    const std::lock_guard asleep(sleep_mutex_);
    helper_left_.notify_all();
  }
  rouse(workers);
}

} // namespace spoke::host
