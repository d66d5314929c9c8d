// The mock's hardware: it runs one job at a time, from whichever stream the dice choose.
#pragma once

#include "common/entry.hpp"
#include "control.hpp"

#include <condition_variable>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <random>
#include <thread>
#include <vector>

namespace mock {

struct stream;

struct point {
  std::shared_ptr<stream> source;
  std::uint64_t position = 0;
};

struct stream {
  struct job {
    std::function<void()> run;
    point awaited = {};
    const kernel_gate *gate = nullptr;
  };
  std::deque<job> jobs;
  std::uint64_t enqueued = 0, completed = 0, fault_at = UINT64_MAX;
};

class machine {
public:
  machine() {
    std::thread([this] {
      std::unique_lock lock(mutex);
      for (;;) {
        posted_.wait(lock, [&] { return !busy_.empty(); });
        const bool has_run = step();
        lock.unlock();
        has_run ? std::this_thread::yield() : std::this_thread::sleep_for(gate_pause);
        lock.lock();
      }
    }).detach();
  }

  void enqueue(const std::shared_ptr<stream> &target, stream::job job) {
    const std::lock_guard lock(mutex);
    if (target->jobs.empty()) busy_.push_back(target);
    target->jobs.push_back(std::move(job));
    ++target->enqueued;
    posted_.notify_one();
  }

  point end_of(const std::shared_ptr<stream> &source) {
    const std::lock_guard lock(mutex);
    return {source, source->enqueued};
  }

  enum class effort { none, what_can_run, all };

  /// Whether the goal is reached after that much.
  bool reach(const point &goal, effort spent) {
    std::unique_lock lock(mutex);
    while (spent != effort::none && goal.source->completed < goal.position) {
      if (step()) continue;
      if (spent == effort::what_can_run) break;
      lock.unlock();
      std::this_thread::sleep_for(gate_pause);
      lock.lock();
    }
    if (goal.source->completed < goal.position) return false;
    if (goal.position >= goal.source->fault_at)
      throw spoke::plugin::error(PI_ERROR_KERNEL_FAULT, "mock fault", 77);
    return true;
  }

  struct allocation {
    std::size_t bytes;
    pi_context context;
  };

  std::mutex mutex; ///< held while a job runs
  std::mt19937 dice{1};
  std::map<const std::byte *, allocation> allocations;
  std::size_t allocated_bytes = 0;

private:
  static constexpr std::chrono::microseconds gate_pause{20};

  /// False if gates hold up all that is left.
  bool step() {
    const std::size_t first = dice();
    for (std::size_t turn = 0; turn < busy_.size(); ++turn) {
      const auto chosen = busy_.begin() + (first + turn) % busy_.size();
      stream &own = **chosen;
      const stream::job &next = own.jobs.front();
      if ((next.awaited.source && next.awaited.source->completed < next.awaited.position) ||
          (next.gate && !*next.gate))
        continue;
      if (next.run) next.run();
      own.jobs.pop_front();
      ++own.completed;
      if (own.jobs.empty()) busy_.erase(chosen);
      return true;
    }
    return false;
  }

  std::condition_variable posted_;
  std::vector<std::shared_ptr<stream>> busy_;
};

inline machine &the() {
  static machine &instance = *new machine;
  return instance;
}

} // namespace mock
