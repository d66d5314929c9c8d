#include <runtime/support/workers.hpp>

#include <runtime/support/locks.hpp>
#include <runtime/support/process.hpp>
#include <spoke/process_cores.hpp>

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <deque>
#include <fstream>
#include <string>
#include <system_error>
#include <unordered_map>
#include <utility>
#include <vector>

namespace sycl::detail {
namespace {

using namespace std::chrono_literals;
using clock = std::chrono::steady_clock;

/// While jobs wait, the running ones are looked at after the first of these, and then less often.
constexpr clock::duration soonest_look = 500us, latest_look = 50ms;
/// A job that spins until another has run looks busy. So one more starts when none has started or
/// ended for this long, times the number of such extra jobs.
constexpr clock::duration stall_time = 20ms;
constexpr clock::duration longest_idle = 5s;

class worker_pool;
thread_local const worker_pool *own_pool = nullptr;

class worker_pool {
public:
  worker_pool(unsigned usual, unsigned most) : usual_(usual), most_(most) {}

  bool post(std::function<void()> job) {
    {
      const std::lock_guard lock(mutex_);
      if (idle_ == 0) add_thread();
      if (idle_ == 0 && running_.empty()) return false;
      jobs_.push_back(std::move(job));
      ++posted_;
    }
    job_posted_.notify_one();
    return true;
  }

  void add_to(worker_activity &total) {
    const std::lock_guard lock(mutex_);
    total.posted += posted_;
    total.jobs += jobs_.size() + running_.size() - (own_pool == this ? 1 : 0);
  }

private:
  struct running_job {
    std::uint64_t number;
    bool is_blocked = false;
  };

  void add_thread() {
    try {
      std::thread([this] { work(); }).detach();
      ++idle_;
    } catch (const std::system_error &) { // NOLINT(bugprone-empty-catch): callers look at idle_
    }
  }

  /// Many blocked jobs let more start at a time, so that the looks at them do not add up to a
  /// square.
  bool has_room() const {
    return running_.size() < most_ && running_.size() - blocked_ < usual_ + blocked_ / 8;
  }

  bool is_stalled() const {
    const std::size_t extra = std::max<std::size_t>(running_.size() - blocked_, usual_) - usual_;
    return running_.size() < most_ && clock::now() - last_change_ > stall_time * (extra + 1);
  }

  /// Lets go of the lock meanwhile.
  void look_at_running_jobs(std::unique_lock<leaf_mutex> &lock) {
    std::vector<std::pair<pid_t, running_job>> seen(running_.begin(), running_.end());
    lock.unlock();
    for (auto &[thread, job] : seen) job.is_blocked = is_blocked(thread);
    lock.lock();
    for (const auto &[thread, job] : seen)
      if (const auto now = running_.find(thread);
          now != running_.end() && now->second.number == job.number)
        blocked_ += job.is_blocked - std::exchange(now->second.is_blocked, job.is_blocked);
    if (blocked_ == most_ && !std::exchange(has_warned_, true))
      std::fprintf(stderr,
                   "Spoke: %u host tasks are blocked, which is the most that can run at once. "
                   "The next starts when one of them ends.\n",
                   most_);
  }

  /// One idle thread at a time does this, while jobs wait. False if others have taken them.
  bool wait_for_room(std::unique_lock<leaf_mutex> &lock) {
    is_watched_ = true;
    for (auto pause = soonest_look; !jobs_.empty() && !has_room();
         pause = std::min(pause * 2, latest_look)) {
      lock.unlock();
      std::this_thread::sleep_for(pause);
      lock.lock();
      look_at_running_jobs(lock);
      if (is_stalled()) break;
    }
    is_watched_ = false;
    return !jobs_.empty();
  }

  /// False when the thread has been idle for long enough to end.
  bool wait_for_turn(std::unique_lock<leaf_mutex> &lock) {
    for (;;) {
      bool has_job = false;
      mutex_.wait_with([&](auto &held) {
        has_job = job_posted_.wait_for(
            held, longest_idle, [&] { return !jobs_.empty() && (has_room() || !is_watched_); });
      });
      if (!has_job) return false;
      if (has_room() || wait_for_room(lock)) return true;
    }
  }

  void work() {
    own_pool = this;
    // OpenMP may have pinned the thread that started this one. If the system refuses, that stays.
    sched_setaffinity(0, sizeof cores_, &cores_);
    const pid_t self = system_thread_id();
    std::unique_lock lock(mutex_);
    while (wait_for_turn(lock)) {
      std::function<void()> job = std::move(jobs_.front());
      jobs_.pop_front();
      --idle_;
      running_[self] = {++started_};
      last_change_ = clock::now();
      if (!jobs_.empty()) idle_ == 0 ? add_thread() : job_posted_.notify_one();
      lock.unlock();
      std::exchange(job, nullptr)();
      lock.lock();
      blocked_ -= running_.extract(self).mapped().is_blocked;
      last_change_ = clock::now();
      ++idle_;
    }
    --idle_;
  }

  const unsigned usual_, most_;
  const cpu_set_t cores_ = spoke::process_cores();
  leaf_mutex mutex_;
  std::condition_variable job_posted_;
  std::deque<std::function<void()>> jobs_;
  std::unordered_map<pid_t, running_job> running_;
  unsigned idle_ = 0, blocked_ = 0;
  std::uint64_t posted_ = 0, started_ = 0;
  clock::time_point last_change_;
  bool is_watched_ = false, has_warned_ = false;
};

struct pools {
  worker_pool tasks{std::max<unsigned>(CPU_COUNT(&spoke::process_cores()), 8), most_running_tasks};
  worker_pool waiters{most_running_tasks, most_running_tasks};
};

} // namespace

bool run_as_task(std::function<void()> job) { return immortal<pools>().tasks.post(std::move(job)); }

bool run_as_waiter(std::function<void()> job) {
  return immortal<pools>().waiters.post(std::move(job));
}

/// Processor time would not tell, since a thread gets none while it waits for a core.
bool is_blocked(pid_t thread) {
  std::string line;
  std::getline(std::ifstream("/proc/self/task/" + std::to_string(thread) + "/stat"), line);
  // The state follows the thread's name, which is in brackets and may hold any character.
  const std::size_t name_end = line.rfind(") ");
  return name_end == std::string::npos || line[name_end + 2] != 'R';
}

bool is_worker_thread() noexcept { return own_pool != nullptr; }

worker_activity activity_of_workers() {
  worker_activity total;
  immortal<pools>().tasks.add_to(total);
  immortal<pools>().waiters.add_to(total);
  return total;
}

} // namespace sycl::detail
