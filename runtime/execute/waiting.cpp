#include <runtime/execute/waiting.hpp>

#include <runtime/execute/executor.hpp>
#include <runtime/execute/observer.hpp>
#include <runtime/support/sleepers.hpp>

#include <cassert>
#include <unordered_set>

namespace sycl::detail {

using state = command::state;

bool take_over_next_copy(command &awaited) {
  for (schedule::node_ref copy = &awaited;;) {
    // Only a command that is parked has a blocker, and by then its manner is settled.
    schedule::node_ref blocker = copy->blocker();
    if (!blocker || command::of(*copy).runs_as != command::manner::blocking ||
        !blocker->has_waiters())
      return false;
    if (blocker->current_state() == state::issued)
      return conclude_and_start(command::of(*blocker), command::of(*copy)), true;
    copy = std::move(blocker);
  }
}

void wait_until_issued(command &awaited) {
  refuse_if_forked();
  assert(holds_no_lock());
  while (!awaited.has_left_the_graph() && take_over_next_copy(awaited)) {
  }
  if (awaited.has_left_the_graph() || !awaited.request_wake()) return;
  const observed_sleep seen(&awaited, nullptr);
  const sleep_for_commands sleep;
  awaited.is_woken.wait(0);
}

bool is_behind_own_host_task(command &asked) {
  if (!running_host_task()) return false;
  for (schedule::node_ref link = &asked; link; link = link->blocker()) {
    if (link.get() == running_host_task()) return true;
    if (link != &asked && !link->has_waiters()) break;
  }
  return false;
}

void wait(command &awaited) {
  wait_until_issued(awaited);
  conclude(awaited);
}

bool try_wait_until_issued(command &awaited, bool (*is_worth_waiting_for)(const command &)) {
  // Commands move while this looks, so whatever it finds in passing only makes it look again.
  for (; !awaited.has_left_the_graph(); std::this_thread::yield())
    for (schedule::node_ref link = &awaited; link; link = link->blocker()) {
      const state seen = link->current_state();
      if (link != &awaited && !link->has_waiters()) break;
      if (seen == state::draft || !is_worth_waiting_for(command::of(*link))) return false;
      if (seen == state::issued) conclude(command::of(*link));
      if (seen == state::started) std::this_thread::sleep_for(std::chrono::microseconds(20));
    }
  return true;
}

info::event_command_status status_of(command &asked) {
  refuse_if_forked();
  const state seen = asked.current_state();
  if (seen < state::started) return info::event_command_status::submitted;
  if (seen == state::started || (seen == state::issued && !asked.done.poll()))
    return info::event_command_status::running;
  conclude(asked);
  return info::event_command_status::complete;
}

std::uint64_t time_of(command &timed, completion::moment which) {
  if (which != completion::moment::submit) wait(timed);
  if (timed.timed_from && which != completion::moment::end)
    return time_of(*timed.timed_from, which);
  return timed.done.time_of(which);
}

std::vector<command_ref> incomplete_dependencies(command &asked) {
  refuse_if_forked();
  std::vector<command_ref> found;
  std::unordered_set<const schedule::node *> seen;
  for (const schedule::node_ref &each : asked.pending_dependencies())
    if (command::of(*each).from == command::origin::submission && seen.insert(each.get()).second)
      found.emplace_back(&command::of(*each));
  return found;
}

} // namespace sycl::detail
