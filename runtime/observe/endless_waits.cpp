// SPOKE_CHECK: names a wait that can never end.
//
// A parked command is behind another, and the last of such a chain may be up to a thread: a host
// accessor is up to the one that made it, and a host task to the one that runs it. If that thread
// sleeps for a command too, the chain goes on. A ring is the fault.
#include <runtime/observe/choice.hpp>

#include <runtime/execute/work_queue.hpp>
#include <runtime/observe/description.hpp>
#include <runtime/support/workers.hpp>

#include <unistd.h>

#include <iostream>

namespace sycl::detail {
namespace {

/// Commands move while they are looked at, so only a ring that is seen this often counts.
constexpr unsigned looks_needed = 5;
constexpr std::chrono::milliseconds between_looks(100);

struct sleep_record {
  command_ref awaited;
  std::shared_ptr<work_queue> whole;
  std::uint64_t number;
};
using sleep_table = std::map<std::thread::id, sleep_record>;

struct ring_link {
  std::uint64_t sleep_number;
  command_ref awaited, obstacle;
  bool operator==(const ring_link &) const = default;

  bool is_behind_accessor() const { return obstacle->holder != std::thread::id(); }
};
using ring = std::vector<ring_link>;

std::thread::id thread_that_ends(const command &obstacle) {
  const command::state state = obstacle.current_state();
  if (state == command::state::draft) return obstacle.holder;
  return state == command::state::started ? obstacle.runner.load() : std::thread::id();
}

/// Empty unless it leads back to `first`.
ring ring_from(std::thread::id first, const sleep_table &sleeps) {
  ring found;
  for (auto next = sleeps.find(first); next != sleeps.end() && found.size() < sleeps.size();) {
    const sleep_record &own = next->second;
    const command_ref awaited = own.whole ? own.whole->oldest_open() : own.awaited;
    if (!awaited) break;
    schedule::node_ref last = awaited;
    while (schedule::node_ref blocker = last->blocker()) last = std::move(blocker);
    found.push_back({own.number, awaited, &command::of(*last)});
    const std::thread::id keeper = thread_that_ends(command::of(*last));
    if (keeper == first) return found;
    next = sleeps.find(keeper);
  }
  return {};
}

std::string explain(const ring &stuck) {
  const auto words = [](const command &each) {
    return each.observed ? in_words(each) : std::string("a step of the runtime");
  };
  std::string text = "a wait can never end: a thread";
  for (const ring_link &each : stuck) {
    text += " waits for ";
    if (each.awaited != each.obstacle) text += words(*each.awaited) + ", which is behind ";
    const std::string keeper = &each != &stuck.back() ? "another thread"
                               : stuck.size() == 1    ? "the same thread"
                                                      : "the first thread";
    text += each.is_behind_accessor() ? "a host accessor of " + keeper
                                      : words(*each.obstacle) + ", which runs on " + keeper;
    if (&each != &stuck.back()) text += "; that one";
  }
  return text;
}

class wait_checker final : public observer {
public:
  void sleeping(command *awaited, work_queue *whole) override {
    std::unique_lock lock(mutex_);
    sleeps_[std::this_thread::get_id()] = {awaited, whole ? whole->shared_from_this() : nullptr,
                                           ++begun_};
    if (std::exchange(is_watching_, true)) return;
    lock.unlock();
    if (run_as_waiter([this] { watch(); })) return;
    lock.lock();
    is_watching_ = false;
  }

  void woken() override {
    sleep_table::node_type ended; // after the lock
    const std::lock_guard lock(mutex_);
    ended = sleeps_.extract(std::this_thread::get_id());
    if (ended && ended.mapped().number == reported_)
      std::fputs("SPOKE_CHECK: note: that wait did end, since another thread ended the accessor\n",
                 stderr);
  }

private:
  void watch() {
    ring suspect;
    for (unsigned looks = 0; const std::optional<sleep_table> sleeps = next_look();) {
      ring found;
      for (auto each = sleeps->begin(); found.empty() && each != sleeps->end(); ++each)
        found = ring_from(each->first, *sleeps);
      looks = found == suspect ? looks + 1 : 0;
      suspect = std::move(found);
      if (looks == looks_needed && !suspect.empty()) report(suspect);
    }
  }

  /// Nothing when the watch is over. Exit waits for this job, so the pause is in short steps.
  std::optional<sleep_table> next_look() {
    constexpr int steps = 20;
    for (int step = 1;; ++step) {
      std::this_thread::sleep_for(between_looks / steps);
      const std::lock_guard lock(mutex_);
      is_watching_ = !sleeps_.empty() && !exiting();
      if (!is_watching_) return std::nullopt;
      if (step == steps) return sleeps_;
    }
  }

  void report(const ring &stuck) {
    std::fprintf(stderr, "SPOKE_CHECK: error: %s\n", explain(stuck).c_str());
    // A host accessor may have been handed to a thread that has yet to end it.
    if (std::ranges::any_of(stuck, &ring_link::is_behind_accessor)) {
      const std::lock_guard lock(mutex_);
      reported_ = stuck.front().sleep_number;
      return;
    }
    std::cout.flush();
    std::fflush(nullptr);
    _exit(EXIT_FAILURE);
  }

  ranked_mutex<lock_rank::observer> mutex_;
  sleep_table sleeps_;
  std::uint64_t begun_ = 0, reported_ = 0;
  bool is_watching_ = false;
};

} // namespace

std::unique_ptr<observer> make_wait_checker() { return std::make_unique<wait_checker>(); }

} // namespace sycl::detail
