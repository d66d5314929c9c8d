#include "cuda/tuner.hpp"

#include <algorithm>

namespace spoke::cuda {
namespace {

/// A rival must take at most this share of the time.
constexpr float clear_win = 0.97F;
/// The time of a shorter kernel is mostly that of its launch.
constexpr float least_milliseconds = 0.02F;
/// A kernel whose launches keep changing their shape has no contests beyond these.
constexpr std::size_t most_contests = 8;

/// In the default mode, asking about an event would spoil a capture that the user has under way.
class relaxed_capture_mode {
public:
  relaxed_capture_mode() { driver::exchange_capture_mode.unchecked(&mode_); }
  relaxed_capture_mode(const relaxed_capture_mode &) = delete;
  ~relaxed_capture_mode() { driver::exchange_capture_mode.unchecked(&mode_); }

private:
  CUstreamCaptureMode mode_ = CU_STREAM_CAPTURE_MODE_RELAXED;
};

bool is_captured(CUstream stream) {
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  return driver::get_capture_status.unchecked(stream, &status) ||
         status != CU_STREAM_CAPTURE_STATUS_NONE;
}

} // namespace

tuner::trial::~trial() {
  for (const CUevent each : {start, end})
    if (each) driver::destroy_event.unchecked(each);
}

bool tuner::trial::was_short() const {
  const relaxed_capture_mode relaxed;
  float time = 0;
  return driver::get_elapsed_time.unchecked(&time, start, end) == CUDA_SUCCESS &&
         time < least_milliseconds;
}

bool tuner::contest::judge_round() {
  const relaxed_capture_mode relaxed;
  std::array<float, mappings::most> times{};
  // The latest is the least likely to be over.
  for (auto each = trials.rbegin(); each != trials.rend(); ++each) {
    float time = 0;
    const CUresult result = driver::get_elapsed_time.unchecked(&time, each->start, each->end);
    if (result == CUDA_ERROR_NOT_READY) return false;
    // The launch's own queue reports what went wrong.
    if (result != CUDA_SUCCESS) return rivals.clear(), true;
    float &least = times[each->choice];
    least = least == 0 ? time : std::min(least, time);
  }
  std::erase_if(rivals, [&](std::size_t rival) {
    return times[0] < least_milliseconds || times[rival] > clear_win * times[0];
  });
  if (++rounds_done == rounds && !rivals.empty()) {
    best = std::ranges::min(rivals, {}, [&](std::size_t rival) { return times[rival]; });
    rivals.clear();
  }
  return true;
}

std::optional<std::size_t> tuner::contest::next_trial() {
  if (rivals.empty() || ++launches <= launches_before_trials || clock::now() < first_trial)
    return std::nullopt;
  if (trials.size() == rivals.size() + 2) {
    if (!judge_round()) return std::nullopt;
    trials.clear();
    if (rivals.empty()) return std::nullopt;
  }
  if (trials.empty()) return 0;
  if (trials.size() == 1 && trials.front().was_short()) return rivals.clear(), std::nullopt;
  // This loads the rivals, so that no trial times a load.
  std::erase_if(rivals, [&](std::size_t rival) { return !choices.all[rival].fits(); });
  if (rivals.empty()) return std::nullopt;
  return trials.size() > rivals.size() ? 0 : rivals[trials.size() - 1];
}

tuner::contest *tuner::contest_for(const mappings &choices) {
  const auto known = std::ranges::find(contests_, choices, &contest::choices);
  if (known != contests_.end()) return &*known;
  if (contests_.size() == most_contests) return nullptr;
  contest &made = contests_.emplace_back(choices, std::vector<std::size_t>());
  for (std::size_t rival = 1; rival < choices.count; ++rival) made.rivals.push_back(rival);
  return &made;
}

void tuner::launch_one(const mappings &choices, CUstream stream,
                       const std::function<void(const mapping &)> &launch) {
  if (choices.count == 1 || clock::now() < first_contest_) return launch(choices.all[0]);
  std::unique_lock lock(mutex_);
  contest *own = contest_for(choices);
  std::optional<std::size_t> tried = own && stream ? own->next_trial() : std::nullopt;
  if (tried && is_captured(stream)) tried.reset();
  const std::size_t chosen = tried.value_or(own ? own->best : 0);
  // A launch may block while its queue is full, and must not hold up other queues.
  lock.unlock();
  if (!tried) return launch(choices.all[chosen]);

  std::list<trial> made;
  trial &timed = made.emplace_back(chosen);
  driver::create_event(&timed.start, 0);
  driver::create_event(&timed.end, 0);
  driver::record_event(timed.start, stream);
  launch(choices.all[chosen]);
  driver::record_event(timed.end, stream);
  lock.lock();
  // Another thread may have made this trial meanwhile.
  if (own->next_trial() == chosen) own->trials.splice(own->trials.end(), made);
}

} // namespace spoke::cuda
