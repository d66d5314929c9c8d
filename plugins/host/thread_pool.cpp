#include "thread_pool.hpp"

#include "common/entry.hpp"
#include "common/threads.hpp"
#include "shared_loop.hpp"

#include <pthread.h>

#include <algorithm>
#include <cfenv>
#include <system_error>

namespace spoke::host {
namespace {

using namespace std::chrono_literals;

/// A few times what it costs to wake a thread.
constexpr auto polling_time = 200us;

/// The thread that posts a task often takes it back at once, and is faster with no worker between.
constexpr auto time_to_retract = 4us;

/// Workers beyond the cores let a queue run while others are blocked or have every core.
constexpr unsigned spare_workers = 32;

/// Spares the pollers a cache miss when nothing has changed.
void publish(std::atomic<bool> &flag, bool value) {
  if (flag.load(std::memory_order_relaxed) != value) flag.store(value, std::memory_order_relaxed);
}

} // namespace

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

void thread_pool::run_loop(loop &body, std::uint64_t count, grain pieces, workspace &memory) {
  const unsigned threads = std::min<std::uint64_t>(cores_, count);
  if (threads <= 1) return body.run(0, count, memory);

  shared_loop work(body, count, threads, pieces);
  const unsigned own_share = work.claim_share(0);
  work.cores.add(sched_getcpu());
  std::unique_lock guard(lock_);
  loops_.push_back(&work);
  ++looping_;
  make_offers(work);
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
  if (pieces == grain::whole_shares && !others_have_done_theirs(work))
    work.take_others(own_share, memory);
  wait_for_helpers(work);

  guard.lock();
  for (const shared_loop::helper &each : work.helpers)
    if (each.thread->counted_in == &work) count_out(*each.thread);
  workers = recruit();
  guard.unlock();
  rouse(workers);
}

/// A worker on a core that the loop has already is left to find its seat, and then moves.
void thread_pool::make_offers(shared_loop &work) {
  for (std::size_t index = polling_.size();
       index-- > 0 && work.seats != 0 && looping_ < cores_ && searching_ > tasks_.size();) {
    worker &helper = *polling_[index];
    if (!work.cores.add(helper.core.load(std::memory_order_relaxed))) continue;
    count_in(helper, work);
    helper.offer.store(&work, std::memory_order_release);
  }
}

/// It does not yield: on a busy machine, that would give the core away for a whole time slice.
bool thread_pool::others_have_done_theirs(shared_loop &work) {
  constexpr auto usual_lag = 4us;
  if (work.seats != 0) return false;
  const auto all_have_left = [&] {
    // Without a branch for each, the processor fetches all their lines at once.
    unsigned left = 0;
    for (const shared_loop::helper &each : work.helpers) left += work.has_left(each.share).load();
    return left == work.helpers.size();
  };
  for (const auto deadline = std::chrono::steady_clock::now() + usual_lag;
       !poll_briefly(all_have_left);)
    if (std::chrono::steady_clock::now() > deadline) return false;
  return true;
}

void thread_pool::wait_for_helpers(shared_loop &work) {
  for (const shared_loop::helper &each : work.helpers) {
    const auto has_left = [&] { return work.has_left(each.share).load(); };
    // One that has not had a core in all that time need not come.
    if (shared_loop *untaken = &work;
        has_left() || each.thread->offer.compare_exchange_strong(untaken, nullptr) ||
        spin_for(polling_time, has_left))
      continue;
    std::unique_lock guard(sleep_mutex_);
    ++owners_asleep_;
    helper_left_.wait(guard, has_left);
    --owners_asleep_;
  }
}

void thread_pool::count_in(worker &helper, shared_loop &work) {
  set_polling(helper, false);
  helper.counted_in = &work;
  helper.share = work.claim_share(helper.share);
  work.helpers.push_back({&helper, helper.share});
  --searching_, --work.seats, ++looping_;
}

void thread_pool::count_out(worker &helper) {
  helper.counted_in = nullptr;
  ++searching_, --looping_;
  set_polling(helper, true);
}

void thread_pool::set_polling(worker &one, bool polls) {
  if (std::exchange(one.polls, polls) == polls) return;
  if (polls)
    polling_.push_back(&one);
  else
    polling_.erase(std::ranges::find(polling_.rbegin(), polling_.rend(), &one).base() - 1);
}

unsigned thread_pool::free_seats() const {
  unsigned seats = 0;
  for (const shared_loop *work : loops_) seats += work->seats;
  return std::min(seats, cores_ - std::min(cores_, looping_));
}

thread_pool::shared_loop *thread_pool::loop_with_a_seat() const {
  if (free_seats() == 0) return nullptr;
  return *std::ranges::find_if(loops_, [](auto *work) { return work->seats != 0; });
}

/// Sees to it that there is a searching worker for each task and seat. Under the lock.
thread_pool::recruits thread_pool::recruit() {
  const unsigned seats = free_seats();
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
int thread_pool::start_worker(unsigned number) {
  const int failure = plugin::start_thread([this, number] { serve(number); });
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

void thread_pool::serve(unsigned number) {
  pthread_setname_np(pthread_self(), "spoke-host");
  std::fesetenv(FE_DFL_ENV);
  const confinement here(place());
  worker self{.share = number + 1};
  workspace memory;
  for (;;) {
    self.core.store(sched_getcpu(), std::memory_order_relaxed);
    if (const news found = poll_for_work(self); found != news::offer)
      find_work(self, found == news::none, memory);
    else if (shared_loop *work = self.offer.exchange(nullptr, std::memory_order_acquire))
      help(self, *work, memory);
  }
}

thread_pool::news thread_pool::poll_for_work(const worker &self) {
  const auto deadline = std::chrono::steady_clock::now() + polling_time;
  const auto has_offer = [&] { return self.offer.load(std::memory_order_relaxed) != nullptr; };
  do {
    if (spin_once([&] { return has_offer() || has_seats_.load(std::memory_order_relaxed); }))
      return has_offer() ? news::offer : news::other;
    // Just one worker goes to look, which leaves the others off the lock.
    if (has_tasks_.load(std::memory_order_relaxed) &&
        has_tasks_.exchange(false, std::memory_order_relaxed)) {
      spin_for(time_to_retract, has_offer);
      return news::other;
    }
  } while (std::chrono::steady_clock::now() < deadline);
  return news::none;
}

void thread_pool::find_work(worker &self, bool is_tired, workspace &memory) {
  std::unique_lock guard(lock_);
  if (self.offer.load(std::memory_order_relaxed)) return publish(has_tasks_, !tasks_.empty());
  const shared_loop *const helped = self.counted_in;
  if (helped) count_out(self);
  shared_loop *const open = loop_with_a_seat();
  if (!tasks_.empty())
    run_task(self, guard);
  else if (!open)
    is_tired ? sleep(self, guard) : set_polling(self, true);
  else if (open == helped || open->cores.add(sched_getcpu()))
    join(self, *open, guard, memory);
  else if (searching_ > free_seats())
    sleep(self, guard);
  else
    move_and_join(self, *open, guard, memory);
}

void thread_pool::run_task(worker &self, std::unique_lock<spin_lock> &guard) {
  const std::shared_ptr<task> work = std::move(tasks_.front());
  tasks_.erase(tasks_.begin());
  set_polling(self, false);
  --searching_;
  const recruits workers = recruit();
  guard.unlock();
  rouse(workers);

  work->run();

  self.core.store(sched_getcpu(), std::memory_order_relaxed);
  guard.lock();
  ++searching_;
  set_polling(self, true);
  guard.unlock();
}

void thread_pool::join(worker &self, shared_loop &work, std::unique_lock<spin_lock> &guard,
                       workspace &memory) {
  count_in(self, work);
  const recruits workers = recruit();
  guard.unlock();
  rouse(workers);
  help(self, work, memory);
}

/// A move takes longer than many loops, so the worker has no seat until it has arrived. Where there
/// is no other core for it, it must still be able to help.
void thread_pool::move_and_join(worker &self, const shared_loop &work,
                                std::unique_lock<spin_lock> &guard, workspace &memory) {
  const core_set taken = work.cores;
  set_polling(self, false);
  guard.unlock();
  taken.leave();
  guard.lock();
  if (shared_loop *open = loop_with_a_seat()) {
    open->cores.add(sched_getcpu());
    join(self, *open, guard, memory);
  } else {
    self.core.store(sched_getcpu(), std::memory_order_relaxed);
    set_polling(self, true);
  }
}

void thread_pool::help(const worker &self, shared_loop &work, workspace &memory) {
  const unsigned share = self.share;
  work.work(share, memory);
  work.has_left(share) = true;
  if (owners_asleep_ != 0) {
    const std::lock_guard asleep(sleep_mutex_);
    helper_left_.notify_all();
  }
}

void thread_pool::sleep(worker &self, std::unique_lock<spin_lock> &guard) {
  set_polling(self, false);
  --searching_;
  ++sleeping_;
  guard.unlock();
  std::unique_lock asleep(sleep_mutex_);
  work_arrived_.wait(asleep, [&] { return wake_ups_ != 0; });
  --wake_ups_;
}

} // namespace spoke::host
