#include <runtime/execution/workers.hpp>

#include <runtime/plugin/process.hpp>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>

namespace sycl::detail {
namespace {

using namespace std::chrono_literals;

/// With a job on every core, the next one starts only if none has started for this long.
constexpr auto stall_time = 500us;
constexpr auto longest_idle = 5s;

thread_local bool is_worker = false;

class worker_pool {
public:
  void post(std::function<void()> job) {
    {
      const std::lock_guard lock(mutex_);
      jobs_.push_back(std::move(job));
      if (idle_ == 0) add_thread();
    }
    posted_.notify_one();
  }

  bool wait_until_idle() {
    std::unique_lock lock(mutex_);
    const auto is_idle = [&] { return jobs_.empty() && busy_ == (is_worker ? 1U : 0U); };
    if (is_idle()) return false;
    ended_.wait(lock, is_idle);
    return true;
  }

private:
  void add_thread() {
    try {
      std::thread([this] { work(); }).detach();
      ++idle_;
    } catch (const std::system_error &) {
      // The threads that there are will come to the job.
      if (idle_ + busy_ == 0) throw;
    }
  }

  /// False when the thread has been idle for long enough to end.
  bool wait_for_turn(std::unique_lock<std::mutex> &lock) {
    for (;;) {
      if (!posted_.wait_for(lock, longest_idle, [&] { return !jobs_.empty(); })) return false;
      if (busy_ < cores_) return true;
      const std::uint64_t seen = started_;
      lock.unlock();
      std::this_thread::sleep_for(stall_time);
      lock.lock();
      if (!jobs_.empty() && started_ == seen) return true;
    }
  }

  void work() {
    is_worker = true;
    std::unique_lock lock(mutex_);
    while (wait_for_turn(lock)) {
      std::function<void()> job = std::move(jobs_.front());
      jobs_.pop_front();
      ++started_, ++busy_, --idle_;
      if (idle_ == 0 && !jobs_.empty()) add_thread();
      lock.unlock();
      std::exchange(job, nullptr)();
      lock.lock();
      --busy_, ++idle_;
      if (busy_ <= 1) ended_.notify_all();
    }
    --idle_;
  }

  const unsigned cores_ = std::max(std::thread::hardware_concurrency(), 8U);
  std::mutex mutex_;
  std::condition_variable posted_, ended_;
  std::deque<std::function<void()>> jobs_;
  unsigned idle_ = 0, busy_ = 0;
  std::uint64_t started_ = 0;
};

} // namespace

void run_on_worker(std::function<void()> job) { immortal<worker_pool>().post(std::move(job)); }

bool wait_for_workers() { return immortal<worker_pool>().wait_until_idle(); }

} // namespace sycl::detail
