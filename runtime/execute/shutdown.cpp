#include <runtime/execute/shutdown.hpp>

#include <runtime/execute/executor.hpp>
#include <runtime/execute/live_queues.hpp>
#include <runtime/execute/observer.hpp>
#include <runtime/execute/waiting.hpp>
#include <runtime/support/sleepers.hpp>
#include <runtime/support/workers.hpp>

namespace sycl::detail {
namespace {

using namespace std::chrono_literals;
using clock = std::chrono::steady_clock;

constexpr auto patience_with_other_threads = 1s;
/// A submission may be compiling its kernel. It may also be in the user's code, and never end.
constexpr auto patience_with_submissions = 5s;
/// Other threads are held until this long after the last wait for their work.
constexpr auto hold_of_other_threads = 1s;
std::atomic<clock::time_point> last_wait_for_backlog{};

clock::time_point start_of_exit() {
  static const clock::time_point first_asked = clock::now();
  return first_asked;
}

bool is_patient() { return clock::now() < start_of_exit() + patience_with_other_threads; }

void hold_this_thread() {
  const auto release = [] {
    return std::max(start_of_exit() + patience_with_other_threads, last_wait_for_backlog.load()) +
           hold_of_other_threads;
  };
  while (clock::now() < release()) std::this_thread::sleep_until(release());
}

using thread_list = std::vector<std::thread::id>;

/// Those whose host task or native command does not end by itself: the sleepers, and this one.
thread_list stuck_threads(const std::vector<sleeper> &asleep) {
  thread_list stuck{std::this_thread::get_id()};
  for (const sleeper &each : asleep) stuck.push_back(each.thread);
  return stuck;
}

/// It polls, since a wait in a driver cannot be given up.
bool has_drained(work_queue &queue, const thread_list &stuck) {
  return std::ranges::all_of(queue.streams(), [&](const std::unique_ptr<stream> &each) {
    if (std::ranges::count(stuck, each->occupier()) == 0)
      return !each->has_own_work() || each->poll_idle();
    each->finish();
    return true;
  });
}

/// A parked command goes on only through a worker or through the user, so when the native queues
/// and the workers are idle at once, nothing more can finish.
bool is_all_quiet(const queue_list &queues) {
  const std::vector<sleeper> asleep = sleepers();
  const thread_list stuck = stuck_threads(asleep);
  const worker_activity before = activity_of_workers();
  return std::cmp_equal(before.jobs, std::ranges::count_if(asleep, &sleeper::is_worker)) &&
         std::ranges::all_of(queues, [&](const auto &each) { return has_drained(*each, stuck); }) &&
         activity_of_workers() == before && sleepers() == asleep;
}

/// The workers may be busy for ever with the queues that are given up.
bool are_the_others_quiet(const queue_list &queues) {
  const thread_list stuck = stuck_threads(sleepers());
  return std::ranges::count_if(queues, [&](const auto &each) {
           if (!each->is_abandoned)
             return has_drained(*each, stuck) && !each->has_running_command(stuck);
           if (!each->device().has(PI_FEATURE_MUST_DRAIN_AT_EXIT) || has_drained(*each, stuck))
             return true;
           last_wait_for_backlog = clock::now();
           return false;
         }) == std::ssize(queues);
}

/// Those that begin later are held.
void let_submissions_end() {
  for (const auto &each : all_live_queues())
    while (each->submitters > submission_under_way::count_own(*each) &&
           clock::now() < start_of_exit() + patience_with_submissions) {
      last_wait_for_backlog = clock::now();
      std::this_thread::sleep_for(100us);
    }
}

void drain_at_exit() {
  start_of_exit();
  let_submissions_end();
  // A command that goes from one queue's end to another's start is in neither for a moment.
  constexpr int quiet_looks_needed = 3;
  int quiet_looks = 0;
  for (clock::duration pause = 20us;; pause = std::min<clock::duration>(pause * 2, 2ms)) {
    const queue_list queues = all_live_queues();
    if (is_all_quiet(queues)) break;
    const bool gives_some_up = !is_patient() && std::ranges::any_of(queues, [](const auto &each) {
      return each->is_abandoned.load();
    });
    quiet_looks = gives_some_up && are_the_others_quiet(queues) ? quiet_looks + 1 : 0;
    if (quiet_looks == quiet_looks_needed) return;
    std::this_thread::sleep_for(pause);
  }
  notify(&observer::drained);
}

/// What other threads submit meanwhile cannot be of the library that is being unloaded.
void drain_what_was_submitted() {
  const queue_list queues = all_live_queues();
  for (const auto &each : queues) {
    const command_ref end = command::create(nullptr, operation::host_step());
    std::uint64_t none_seen = 0;
    each->follow_all(*end, none_seen, work_queue::scope::own_work);
    start(end);
    try_wait_until_issued(*end, [](const command &link) { return &link != running_host_task(); });
  }
  for (const auto &each : queues)
    for (const auto &native : each->streams())
      if (native->has_own_work()) native->finish();
}

} // namespace

void drain_queues() noexcept { exiting() ? drain_at_exit() : drain_what_was_submitted(); }

void hold_if_given_up(const work_queue &queue) {
  if (queue.is_abandoned && queue.device().has(PI_FEATURE_MUST_DRAIN_AT_EXIT) && !is_patient() &&
      !runs_exit())
    hold_this_thread();
}

unsigned submission_under_way::count_own(const work_queue &queue) noexcept {
  unsigned count = 0;
  for (const submission_under_way *each = innermost_; each; each = each->outer_)
    count += &each->queue_ == &queue;
  return count;
}

void submission_under_way::begin_during_exit() {
  if (runs_exit()) return;
  // A host task that was pending may submit more, and that is waited for unless it keeps on.
  if (is_worker_thread()) {
    if (!is_patient()) queue_.is_abandoned = true;
    return;
  }
  queue_.is_abandoned = true;
  --queue_.submitters;
  hold_this_thread();
  ++queue_.submitters;
}

} // namespace sycl::detail
