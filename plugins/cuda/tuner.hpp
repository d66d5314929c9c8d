// Finds which mapping of a kernel is fastest, by timing launches that the program makes anyway.
//
// A launch that keeps coming gets rounds of trials: the expected mapping, each of its rivals, and
// the expected one again. A rival is out once it fails to beat both of those, and one that lasts
// through all rounds takes over. So a bad rival costs one launch, and nothing ever waits.
#pragma once

#include "cuda/variants.hpp"

#include <chrono>
#include <functional>
#include <list>

namespace spoke::cuda {

class tuner {
public:
  /// Trials cost some 0.2 ms, which a short program or a short run of one shape would not win back.
  /// So a shape counts only after the first time, and must then last for both of the others.
  static constexpr std::chrono::milliseconds time_before_contests{40}, time_before_trials{10};
  static constexpr unsigned launches_before_trials = 16;
  static constexpr unsigned rounds = 3;

  /// Calls `launch` once, with one of the choices. Without a stream to time it on, that is the best
  /// so far. The stream's context is current.
  void launch_one(const mappings &choices, CUstream stream,
                  const std::function<void(const mapping &)> &launch);

  /// Its context is current.
  void clear() { contests_.clear(); }
  bool is_empty() const { return contests_.empty(); }

private:
  using clock = std::chrono::steady_clock;

  struct trial {
    explicit trial(std::size_t of) : choice(of) {}
    trial(const trial &) = delete;
    ~trial();

    /// Whether it is over, and took too little time for a rival to be worth loading.
    bool was_short() const;

    const std::size_t choice;
    CUevent start = nullptr, end = nullptr;
  };

  struct contest {
    mappings choices;
    std::vector<std::size_t> rivals; ///< that are still in
    std::list<trial> trials = {};    ///< of this round
    unsigned launches = 0, rounds_done = 0;
    std::size_t best = 0;
    clock::time_point first_trial = clock::now() + time_before_trials;

    /// False while a trial is still running.
    bool judge_round();
    std::optional<std::size_t> next_trial();
  };

  contest *contest_for(const mappings &choices);

  const clock::time_point first_contest_ = clock::now() + time_before_contests;
  std::mutex mutex_;
  std::list<contest> contests_;
};

} // namespace spoke::cuda
