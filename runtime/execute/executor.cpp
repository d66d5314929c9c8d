#include <runtime/execute/executor.hpp>

#include <runtime/execute/enqueue.hpp>
#include <runtime/execute/host_call.hpp>
#include <runtime/execute/observer.hpp>
#include <runtime/execute/shutdown.hpp>
#include <runtime/execute/waiting.hpp>
#include <runtime/execute/work_queue.hpp>
#include <runtime/support/workers.hpp>

#include <spoke/small_download.hpp>

#include <cassert>

namespace sycl::detail {
namespace {

using manner = command::manner;
using schedule::action;
using schedule::node_ref;

/// What the thread that has a command in hand can do for it.
enum class patience : unsigned char {
  none,       ///< it came by the command through another's end
  submitting, ///< it may do the command's own work, but wait for no other
  waiting     ///< it is there for this command
};

thread_local bool ending_host_task = false;
thread_local bool is_there_for_backlog = false;
thread_local const command *own_host_task = nullptr;

void carry_out(agenda &todo);

/// Has a worker do `step` and what follows from it. False if there is no thread for that.
template <typename Step>
bool hand_over(bool (*post)(std::function<void()>), command &subject, Step step) {
  return post([held = command_ref(&subject), step] {
    agenda todo;
    step(*held, todo);
    carry_out(todo);
  });
}

void report(command &failed, std::exception_ptr error) {
  if (failed.queue()) failed.queue()->errors().add(std::move(error));
}

/// What it captured is gone by the time anyone sees the command complete. It may have captured
/// accessors, whose buffers' histories hold this command.
void drop_callable(command &ended) {
  assert(holds_no_lock());
  const bool was_ending = std::exchange(ending_host_task, true);
  ended.work = {};
  ending_host_task = was_ending;
}

/// The user's deleters may take long, or wait for other commands.
void release_kept(command &ended, patience has) {
  if (ended.kept_alive.empty()) return;
  assert(holds_no_lock());
  if (has != patience::none ||
      !hand_over(run_as_waiter, ended, [](command &own, agenda &) { own.kept_alive.clear(); }))
    ended.kept_alive.clear();
}

void end_on_host(command &ended, bool has_failed, patience has, agenda &todo) {
  drop_callable(ended);
  has_failed ? ended.failed(todo) : ended.completed(todo);
  release_kept(ended, has);
  if (ended.queue()) ended.queue()->close(ended);
}

/// The command does not run. If `is_thrown`, the error is for the caller, and is returned.
std::exception_ptr refuse(command &refused, std::exception_ptr error, bool is_thrown,
                          std::span<const node_ref> earlier, agenda &todo) {
  refused.refused = is_thrown ? command::refusal::thrown : command::refusal::reported;
  if (!is_thrown) report(refused, std::exchange(error, nullptr));
  refused.queue()->open(refused);
  refused.abandon(earlier, todo);
  return error;
}

/// The last of the command's dependencies on each other stream that may still be running.
small_vector<node_ref, 2> running_elsewhere(const command &next, const stream &own) {
  small_vector<node_ref, 2> found;
  for (const schedule::edge &dependency : next.dependencies()) {
    const command &other = command::of(*dependency.other);
    const stream *theirs = other.issued_to();
    if (!theirs || theirs == &own || theirs->progress().has_ended(other.position())) continue;
    const auto same = std::ranges::find(found, other.native_queue(), &schedule::node::native_queue);
    if (same == found.end())
      found.push_back(dependency.other);
    else if ((*same)->position() < other.position())
      *same = dependency.other;
  }
  return found;
}

/// The caller is postponing.
std::exception_ptr issue(command &next, bool throws, agenda &todo) {
  work_queue &queue = *next.queue();
  work_queue::choice chosen{};
  small_vector<node_ref, 2> elsewhere;
  stream::attempt attempt{stream::attempt::kind::overtaken};
  try {
    while (attempt.outcome == stream::attempt::kind::overtaken) {
      chosen = queue.choose_stream(next);
      small_vector<pi_event, 4> awaited;
      if (!next.dependencies().empty()) elsewhere = running_elsewhere(next, *chosen.target);
      for (const node_ref &other : elsewhere)
        if (const pi_event event = command::of(*other).done.event()) awaited.push_back(event);
      attempt = chosen.target->issue(next, {awaited.data(), awaited.size()}, chosen.expected_end);
    }
  } catch (...) {
    if (command_ref end = chosen.target ? chosen.target->end(false) : nullptr)
      elsewhere.emplace_back(std::move(end));
    return refuse(next, std::current_exception(), throws, {elsewhere.data(), elsewhere.size()},
                  todo);
  }
  if (attempt.outcome == stream::attempt::kind::blocked) {
    queue.open(next);
    next.postpone(*attempt.blocker, attempt.blocked_until, todo);
    return nullptr;
  }
  if (next.runs_as == manner::native_command) drop_callable(next);
  const bool is_watched = attempt.needs_watching || !next.kept_alive.empty();
  next.issued(chosen.target->progress(), attempt.position, todo);
  queue.close(next);
  if (is_watched) next.request_watch(todo);
  return nullptr;
}

void issue_patiently(command &next, agenda &todo) {
  const postponing ends;
  issue(next, false, todo);
}

/// Whether the driver might keep this thread from its other business.
bool needs_thread_of_its_own(const command &next, const agenda &todo) {
  return (!is_there_for_backlog || !todo.empty()) &&
         std::ranges::any_of(next.queue()->streams(), &stream::may_be_full);
}

void issue_backlog(command &first, agenda &todo) {
  is_there_for_backlog = true;
  issue_patiently(first, todo);
  carry_out(todo);
  is_there_for_backlog = false;
}

void run_host_step(command &next, patience has, agenda &todo) {
  if (const auto &step = std::get<operation::host_step>(next.work); step.run) step.run();
  end_on_host(next, false, has, todo);
}

void run_host_task(command &next, agenda &todo) {
  // What it does may tell other threads that all before it is complete.
  if (next.observed) notify(&observer::awaited_command, next.id());
  own_host_task = &next;
  next.runner = std::this_thread::get_id();
  next.done.note_time(completion::moment::start);
  try {
    run_host_call(std::get<operation::host_call>(next.work), *next.queue());
  } catch (...) {
    report(next, std::current_exception());
  }
  next.done.note_time(completion::moment::end);
  own_host_task = nullptr;
  end_on_host(next, false, patience::waiting, todo);
}

/// Whether a copy that blocks would wait only for itself.
bool has_idle_stream(command &next) {
  return next.queue()->choose_stream(next).target->poll_idle();
}

/// The engine has said to start it. Where no worker can be had, all but a host task is done here.
std::exception_ptr run(command &next, patience has, bool throws, agenda &todo) {
  switch (next.runs_as) {
  case manner::host_step:
    if (has == patience::waiting || !std::get<operation::host_step>(next.work).is_long ||
        !hand_over(run_as_waiter, next,
                   [](command &own, agenda &then) { run_host_step(own, patience::waiting, then); }))
      run_host_step(next, has, todo);
    return nullptr;
  case manner::host_task:
    if (hand_over(run_as_task, next, run_host_task)) return nullptr;
    return refuse(next,
                  make_error(errc::runtime, "no thread could be started for a host task: the "
                                            "process is at its limit of threads or of memory"),
                  throws, {}, todo);
  case manner::native_command:
    if (has == patience::none && hand_over(run_as_task, next, issue_patiently)) return nullptr;
    break;
  case manner::blocking:
    if ((has == patience::none || (has == patience::submitting && !has_idle_stream(next))) &&
        hand_over(run_as_waiter, next, issue_patiently))
      return nullptr;
    break;
  case manner::enqueued:
    if (has == patience::none && !exiting() && needs_thread_of_its_own(next, todo) &&
        hand_over(run_as_waiter, next, issue_backlog))
      return nullptr;
    break;
  }
  if (has == patience::none && exiting()) hold_if_given_up(*next.queue());
  const postponing ends;
  return issue(next, throws, todo);
}

void end_skipped(command &skipped, patience has, agenda &todo) {
  // A refusal that submit throws leaves the buffers as they were.
  end_on_host(skipped, skipped.refused != command::refusal::thrown || skipped.replaces_data, has,
              todo);
}

void skip(command &skipped, agenda &todo) {
  // Later commands of an in-order queue may be ordered only through this one.
  if (skipped.stays_on_first_stream && !std::exchange(skipped.follows_stream_end, true))
    if (const command_ref end = skipped.queue()->first_stream().end(true))
      return skipped.postpone(*end, edge_kind::order, todo);
  if (skipped.from == command::origin::submission && skipped.refused == command::refusal::none)
    report(skipped,
           make_error(errc::runtime, "a command was not run, since one that it depends on failed"));
  if (!std::holds_alternative<operation::host_call>(skipped.work) ||
      !hand_over(run_as_task, skipped,
                 [](command &own, agenda &then) { end_skipped(own, patience::waiting, then); }))
    end_skipped(skipped, patience::none, todo);
}

void conclude(command &issued, patience has, agenda &todo) {
  if (issued.current_state() == command::state::complete) return;
  const bool has_succeeded = issued.done.wait(/*is_background=*/has == patience::none);
  if (has_succeeded ? issued.completed(todo) : issued.failed(todo)) release_kept(issued, has);
}

void watch(command &issued, agenda &todo) {
  stream &own = *issued.issued_to();
  if (own.progress().has_ended(issued.position())) return conclude(issued, patience::none, todo);
  if (!own.watched.add(&issued)) return;
  const auto watcher = [queue = issued.queue(), &own, first = issued.position()] {
    std::uint64_t place = first;
    while (const command_ref next = own.watched.next(place)) {
      agenda then;
      conclude(*next, patience::none, then);
      carry_out(then);
    }
  };
  if (!run_as_waiter(watcher)) watcher();
}

void carry_out(agenda &todo) {
  assert(holds_no_lock());
  while (!todo.empty()) {
    const action next = std::move(todo.back());
    todo.pop_back();
    command &subject = command::of(*next.subject);
    switch (next.what) {
    case action::kind::start: run(subject, patience::none, false, todo); break;
    case action::kind::skip: skip(subject, todo); break;
    case action::kind::watch: watch(subject, todo); break;
    case action::kind::wake:
      subject.is_woken = 1;
      subject.is_woken.notify_all();
      break;
    }
  }
}

/// For what is none of this thread's business.
void leave_to_worker(agenda &todo) {
  if (!todo.empty() && !run_as_waiter([todo]() mutable { carry_out(todo); })) carry_out(todo);
}

std::exception_ptr start_with(command &next, patience has, bool throws, agenda &todo) {
  if (next.try_start()) return run(next, has, throws, todo);
  next.submit(todo);
  return nullptr;
}

void start_own(command &next, patience has) {
  agenda todo;
  start_with(next, has, false, todo);
  carry_out(todo);
}

/// Whether a copy that blocks may be issued behind running work: it then holds up nothing that
/// would not have waited for it anyway.
bool may_wait_in_stream(const command &copy) {
  return copy.stays_on_first_stream && copy.is_small_download;
}

manner manner_of(const command &next) {
  if (const auto *call = std::get_if<operation::host_call>(&next.work))
    return call->kind == host_function_kind::native_command ? manner::native_command
                                                            : manner::host_task;
  if (std::holds_alternative<operation::host_step>(next.work)) return manner::host_step;
  return may_block_its_issuer(next.work, next.queue()->device()) ? manner::blocking
                                                                 : manner::enqueued;
}

} // namespace

void prepare(command &next) {
  next.runs_as = manner_of(next);
  const auto *call = std::get_if<operation::host_call>(&next.work);
  next.uses_device =
      call ? call->kind != host_function_kind::plain : next.runs_as != manner::host_step;
  if (next.runs_as == manner::host_step || next.runs_as == manner::host_task) return;
  // What a kernel that faults has left must not reach the host's copy of a buffer.
  const auto *copy = std::get_if<operation::copy>(&next.work);
  const bool goes_home = next.from == command::origin::runtime && copy && !copy->parts.empty() &&
                         copy->parts[0].to_kind == PI_MEMORY_PAGEABLE;
  next.is_small_download =
      !goes_home && copy && copy->parts.size() == 1 && spoke::is_small_download(copy->parts[0]);
  next.describe(
      {.domain = next.queue()->domain(),
       .follows_natively = next.runs_as != manner::blocking && !goes_home,
       .can_fail = can_fail(next.work) || must_print_first(next.work, next.queue()->device())});
}

void submission::add(const command_ref &next, bool is_users_own) {
  if (next->observed) observe_start(next);
  if (is_users_own) users_own_ = next.get();
  if (next->runs_as == manner::enqueued && unstarted_.empty() && next->try_start()) {
    if (std::exception_ptr error = issue(*next, is_users_own, todo_)) refusal_ = std::move(error);
    return;
  }
  if (next->queue()) next->queue()->open(*next);
  unstarted_.push_back(next);
}

void submission::finish() {
  assert(holds_no_lock());
  for (const command_ref &next : unstarted_)
    if (std::exception_ptr error =
            start_with(*next, patience::submitting, next == users_own_, todo_))
      refusal_ = std::move(error);
  if (!todo_.empty()) carry_out(todo_);
  if (refusal_) std::rethrow_exception(refusal_);
}

void start(const command_ref &next) {
  prepare(*next);
  if (next->observed) observe_start(next);
  start_own(*next, patience::submitting);
}

void start_when_ready(const command_ref &next) {
  prepare(*next);
  if (next->observed) observe_start(next);
  for (const schedule::edge &dependency : next->dependencies())
    wait(command::of(*dependency.other));
  start_own(*next, patience::waiting);
}

void conclude(command &issued) {
  agenda todo;
  conclude(issued, patience::waiting, todo);
  leave_to_worker(todo);
}

void conclude_and_start(command &issued, command &follower) {
  agenda todo, others;
  // The device then goes from its kernel straight to the copy, and this thread waits only once.
  if (!may_wait_in_stream(follower) || !follower.hurry_past(issued, todo))
    conclude(issued, patience::waiting, todo);
  bool is_ours = false;
  for (action &each : todo)
    if (each.what == action::kind::start && each.subject.get() == &follower)
      is_ours = true;
    else
      others.push_back(std::move(each));
  leave_to_worker(others);
  if (!is_ours) return;
  agenda then;
  run(follower, patience::waiting, false, then);
  carry_out(then);
}

bool is_ending_host_task() noexcept { return ending_host_task; }
const command *running_host_task() noexcept { return own_host_task; }

} // namespace sycl::detail
