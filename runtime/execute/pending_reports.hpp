// The report slices of one native queue's launches that have not been read yet.
#pragma once

#include <runtime/execute/async_errors.hpp>
#include <runtime/execute/command.hpp>
#include <runtime/memory/report_slices.hpp>

#include <set>

namespace sycl::detail {

class pending_reports {
public:
  /// Launches wait while the slices before them take `most_bytes`.
  pending_reports(report_slices &slices, async_errors &errors, schedule::progress &queue,
                  std::size_t most_bytes)
      : slices_(slices), errors_(errors), queue_(queue), most_bytes_(most_bytes) {}

  // Whoever enqueues calls these, in this order.

  /// The command that must complete before there is room for another slice, or null.
  command_ref crowded_by();
  /// Gives the operation a slice that is ready on `native`, if it needs one.
  void provide(operation::any &work, pi_queue native);
  /// That operation is enqueued. True if its command must be watched, so that the slice is read
  /// although nobody waits.
  bool add(command &issued, std::uint64_t position);
  /// It was refused instead, which may have left part of it in the queue.
  void add_refused(std::uint64_t position);

  // Any thread may call these.

  bool has_any_through(std::uint64_t position) const noexcept { return position >= first_; }
  /// Of launches that have ended: writes out what they printed, and reports their failures.
  void drain_through(std::uint64_t position, bool has_faulted) noexcept;
  bool has_failed_at(std::uint64_t position);

private:
  struct entry {
    std::uint64_t position = 0;
    report_slice own = {};
    report_slice *of_segment = nullptr;
    bool prints = false, is_refused = false;
    command_ref watched = nullptr;
  };

  void push(entry added);

  report_slices &slices_;
  async_errors &errors_;
  schedule::progress &queue_;
  const std::size_t most_bytes_;

  std::optional<entry> provided_;
  std::size_t unwatched_ = 0;

  ranked_mutex<lock_rank::settling> drain_mutex_; ///< keeps the output in order
  spin_lock lock_;
  std::deque<entry> entries_;
  std::set<std::uint64_t> failures_;
  std::atomic<std::size_t> bytes_ = 0;
  std::atomic<std::uint64_t> first_ = UINT64_MAX; ///< moves on only when its failure is known
};

} // namespace sycl::detail
