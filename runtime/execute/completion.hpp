// How the end of one command is learnt, and when it ran. It never waits for a later command.
#pragma once

#include <runtime/plugin/plugin.hpp>
#include <runtime/support/recycled.hpp>

#include <boost/smart_ptr/intrusive_ptr.hpp>

namespace sycl::detail {

class stream;

/// A place in a native queue. An event costs time, so the stream records one only if somebody asks
/// about the place, or still holds it when the next command comes.
struct marker final : recycled<marker> {
  bool is_unshared() const noexcept { return references.load(std::memory_order_acquire) == 1; }

  friend void intrusive_ptr_add_ref(marker *held) noexcept {
    held->references.fetch_add(1, std::memory_order_relaxed);
  }
  friend void intrusive_ptr_release(marker *held) noexcept {
    if (held->references.fetch_sub(1, std::memory_order_acq_rel) == 1) delete held;
  }

  std::atomic<std::uint32_t> references = 0;
  std::uint64_t position = 0;
  owned<pi_event> end, timed_start; ///< set under the stream's lock
  std::atomic<bool> has_end = false;
  std::atomic<bool> needs_none = false; ///< since it was known to have succeeded by then
};
using marker_ref = boost::intrusive_ptr<marker>;

class completion {
public:
  enum class moment { submit, start, end };

  void note_time(moment which) noexcept;
  /// Before its command is said to be issued.
  void attach(stream &issued_to, marker_ref place) noexcept {
    stream_ = &issued_to;
    marker_ = std::move(place);
  }

  /// Null for work on the host.
  stream *issued_to() const noexcept { return stream_; }

  // These need a stream.

  /// Waits, and writes out what was printed by then. False if the command failed.
  bool wait(bool is_background) const noexcept;
  /// Whether `wait` would return at once.
  bool poll() const noexcept;
  /// One that lives as long as this does, or null if the command is known to have succeeded.
  pi_event event() const;
  /// The same, but never null.
  pi_event event_for_user() const;

  /// Of a command that has ended, unless it is the time of submission.
  std::uint64_t time_of(moment which) const;

private:
  stream *stream_ = nullptr;
  marker_ref marker_;
  std::uint64_t host_times_[3] = {};
};

} // namespace sycl::detail
