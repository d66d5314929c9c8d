#include "queue.hpp"
#include "common/clock.hpp"

#include "placement.hpp"
#include "transfer.hpp"

#include <algorithm>
#include <utility>

namespace spoke::host {
namespace {

using namespace std::chrono_literals;

/// A thread that waits for another driver competes with that driver's helpers for a core.
constexpr auto polling_time = 50us;

constexpr std::size_t max_spare_events = 256;

struct executor {
  void operator()(const launch_plan &plan) const { run_launch(plan, bytes.data(), memory); }
  void operator()(repeated_launch &launch) const { launch.run(bytes.data(), memory); }
  void operator()(const pi_copy &region) const { copy(region, memory); }
  void operator()(const command::fill &work) const { fill(work.to, bytes, memory); }
  // This cannot deadlock: the other queue's commands were enqueued earlier, and if nobody is
  // running them, this thread will.
  void operator()(command::wait &work) const {
    std::exchange(work.source, nullptr)->wait_until(work.position);
  }
  void operator()(const command::read_clock &work) const {
    *work.nanoseconds = plugin::host_nanoseconds();
  }
  /// As in a queue, the steps after one that faults still run.
  void operator()(command::replay &work) const {
    std::exception_ptr first_fault;
    for (const auto steps = std::move(work.steps); command::step &each : *steps) {
      try {
        std::visit(executor{each.bytes, memory}, each.work);
      } catch (...) {
        if (!first_fault) first_fault = std::current_exception();
      }
    }
    if (first_fault) std::rethrow_exception(first_fault);
  }

  std::span<const std::byte> bytes;
  workspace &memory;
};

} // namespace

void queue::batch::clear() {
  constexpr std::size_t most_entries_kept = 1 << 15;
  if (entries.capacity() > most_entries_kept) *this = {};
  entries.clear();
  bytes.clear();
}

void queue::enqueue(command::any work, std::span<const std::byte> bytes) {
  std::unique_lock guard(lock_);
  constexpr std::size_t alignment = alignof(std::max_align_t);
  const std::size_t first = (pending_.bytes.size() + alignment - 1) / alignment * alignment;
  pending_.bytes.resize(first);
  pending_.bytes.insert(pending_.bytes.end(), bytes.begin(), bytes.end());
  pending_.entries.push_back({std::move(work), first, bytes.size()});
  enqueued_.store(enqueued_.load(std::memory_order_relaxed) + 1, std::memory_order_release);
  if (driven_ || std::exchange(posted_, true)) return;
  guard.unlock();
  pool_.post(shared_from_this());
}

void queue::run() noexcept {
  {
    const std::lock_guard guard(lock_);
    posted_ = false;
    if (std::exchange(driven_, true)) return;
  }
  drive_until(never);
}

void queue::wait_until(std::uint64_t position) {
  if (has_reached(position)) return;
  if (become_driver()) {
    const confinement there(pool_.place());
    return drive_until(position);
  }
  if (!spin_for(polling_time, [&] { return has_reached(position); })) sleep_until(position);
}

bool queue::become_driver() {
  const std::lock_guard guard(lock_);
  if (std::exchange(driven_, true)) return false;
  if (posted_ && pool_.retract(*this)) posted_ = false;
  return true;
}

void queue::drive_until(std::uint64_t position) {
  do {
    while (next_entry_ < running_.entries.size() && !has_reached(position)) {
      execute(running_.entries[next_entry_++]);
      complete_one();
    }
  } while (take_batch_or_retire(position));
}

bool queue::take_batch_or_retire(std::uint64_t position) {
  if (next_entry_ == running_.entries.size()) {
    running_.clear();
    next_entry_ = 0;
  }
  std::unique_lock guard(lock_);
  const bool work_remains = !has_reached(enqueued());
  if (work_remains && !has_reached(position)) {
    std::swap(running_, pending_);
    return true;
  }
  driven_ = false;
  if (work_remains && !std::exchange(posted_, true)) {
    guard.unlock();
    pool_.post(shared_from_this());
  }
  return false;
}

void queue::execute(batch::entry &next) {
  try {
    const auto bytes = std::span(running_.bytes).subspan(next.first_byte, next.byte_count);
    std::visit(executor{bytes, memory_}, next.work);
  } catch (...) {
    const std::lock_guard guard(lock_);
    faults_.push_back({.cause = std::current_exception(), .first = completed_ + 1});
    has_faults_ = true;
  }
}

void queue::complete_one() {
  if (++completed_ < wake_at_) return;
  const std::lock_guard guard(sleep_mutex_);
  wake_at_ = never;
  progressed_.notify_all();
}

void queue::sleep_until(std::uint64_t position) {
  std::unique_lock guard(sleep_mutex_);
  progressed_.wait(guard, [&] {
    wake_at_ = std::min(wake_at_.load(), position);
    return has_reached(position);
  });
}

template <typename Predicate> void queue::throw_fault_if(Predicate applies) {
  if (!has_faults_) return;
  std::exception_ptr earliest;
  {
    const std::lock_guard guard(lock_);
    for (fault &known : faults_) {
      if (!applies(known)) continue;
      known.last = std::min(known.last, enqueued());
      if (!earliest) earliest = known.cause;
    }
  }
  if (earliest) std::rethrow_exception(earliest);
}

void queue::throw_fault_at(std::uint64_t position) {
  throw_fault_if(
      [&](const fault &known) { return known.first <= position && position <= known.last; });
}

void queue::throw_new_fault(std::uint64_t position) {
  throw_fault_if(
      [&](const fault &known) { return known.first <= position && known.last == never; });
}

std::unique_ptr<event> queue::record() {
  std::unique_ptr<event> result;
  if (const std::lock_guard guard(lock_); !spare_events_.empty()) {
    result = std::move(spare_events_.back());
    spare_events_.pop_back();
  }
  if (!result) result = std::make_unique<event>();
  result->source = shared_from_this();
  result->position = enqueued();
  return result;
}

void queue::recycle(std::unique_ptr<event> done) {
  const std::shared_ptr<queue> source = std::exchange(*done, {}).source;
  const std::lock_guard guard(source->lock_);
  if (source->spare_events_.size() < max_spare_events)
    source->spare_events_.push_back(std::move(done));
}

} // namespace spoke::host
