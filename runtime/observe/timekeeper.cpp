#include <runtime/observe/timekeeper.hpp>

#include <runtime/execute/waiting.hpp>
#include <runtime/execute/work_queue.hpp>
#include <runtime/support/workers.hpp>

namespace sycl::detail {
namespace {

void read_times(timed_command &ended) {
  command &source = *ended.source;
  ended.start = ended.end = source.done.time_of(completion::moment::submit);
  wait(source);
  ended.has_failed = source.has_failed();
  if (ended.has_failed || (source.issued_to() && !source.queue()->is_timed())) return;
  try {
    ended.start = source.done.time_of(completion::moment::start);
    ended.end = source.done.time_of(completion::moment::end);
    ended.is_timed = true;
  } catch (const exception &) {
    ended.has_failed = true; // a later fault took the driver's clock with it
  }
  ended.end = std::max(ended.start, ended.end);
}

} // namespace

void timekeeper::starting(const command_ref &next) {
  const std::lock_guard lock(mutex_);
  pending_.emplace(next->id(), timed_command{next, describe(next->work)});
}

void timekeeper::submitted() {
  collect(scope::oldest_unsaved);
  std::unique_lock lock(mutex_);
  if (!polls_ || std::exchange(is_polling_, true)) return;
  lock.unlock();
  if (run_as_waiter([this] { poll(); })) return;
  lock.lock();
  is_polling_ = false;
}

void timekeeper::collect(scope wanted, std::uint64_t also) {
  decltype(pending_) ended;
  std::unique_lock lock(mutex_);
  for (auto next = pending_.begin(); next != pending_.end();) {
    const command &each = *next->second.source;
    if (wanted == scope::all_issued ? each.has_left_the_graph() : each.is_known_complete())
      ended.insert(ended.end(), pending_.extract(next++));
    else if (wanted >= scope::all)
      ++next;
    else
      break;
  }
  // A host task says this of itself as it starts.
  if (const auto own = pending_.find(also);
      own != pending_.end() && own->second.source->is_known_complete())
    ended.insert(pending_.extract(own));
  // Waiting resumes other commands, whose ends may submit more.
  lock.unlock();
  for (auto &[id, each] : ended) read_times(each);
  lock.lock();
  for (const auto &[id, each] : ended) record(each);
  is_saved_ &= ended.empty();
  if (wanted != scope::oldest_unsaved && !std::exchange(is_saved_, true)) save();
  lock.unlock();
}

void timekeeper::poll() {
  for (bool goes_on = true; goes_on;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    std::vector<command_ref> issued;
    {
      const std::lock_guard lock(mutex_);
      for (const auto &[id, each] : pending_)
        if (each.source->issued_to()) issued.push_back(each.source);
    }
    std::vector<const stream *> running;
    for (const command_ref &each : issued)
      if (!std::ranges::count(running, each->issued_to()) &&
          status_of(*each) != info::event_command_status::complete)
        running.push_back(each->issued_to());
    collect(scope::all);
    const std::lock_guard lock(mutex_);
    is_polling_ = goes_on = (!pending_.empty() || !is_saved_) && !exiting();
  }
}

} // namespace sycl::detail
