#include <runtime/execute/completion.hpp>

#include <runtime/execute/stream.hpp>

#include <chrono>

namespace sycl::detail {

void completion::note_time(moment which) noexcept {
  host_times_[static_cast<int>(which)] =
      std::chrono::steady_clock::now().time_since_epoch() / std::chrono::nanoseconds(1);
}

bool completion::wait(bool is_background) const noexcept {
  return stream_->wait_for(*marker_, is_background);
}

bool completion::poll() const noexcept { return stream_->poll(*marker_); }

pi_event completion::event() const { return stream_->event_at(*marker_); }

pi_event completion::event_for_user() const {
  const pi_event recorded = event();
  return recorded ? recorded : stream_->complete_event_for(*marker_);
}

std::uint64_t completion::time_of(moment which) const {
  const std::uint64_t submitted = host_times_[0];
  if (which == moment::submit) return submitted;
  if (!stream_) return std::max(submitted, host_times_[static_cast<int>(which)]);
  const auto time = [&](const owned<pi_event> &timed) {
    return stream_->get_plugin().get<std::uint64_t, &pi_plugin::event_get_time>(timed.get());
  };
  // The device's clock is matched to the host's only so well.
  const std::uint64_t start = std::max(submitted, time(marker_->timed_start));
  return which == moment::start ? start : std::max(start, time(marker_->end));
}

} // namespace sycl::detail
