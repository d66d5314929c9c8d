// One native queue: the putting of commands into it, and the learning of how far it has come.
#pragma once

#include <runtime/execute/pending_reports.hpp>
#include <runtime/execute/watch_list.hpp>
#include <runtime/memory/scratch_memory.hpp>
#include <runtime/memory/spare_memory.hpp>

namespace sycl::detail {

class stream {
public:
  stream(work_queue &owner, owned<pi_queue> handle);

  pi_queue handle() const noexcept { return handle_.get(); }
  const plugin &get_plugin() const noexcept { return plugin_; }
  const schedule::progress &progress() const noexcept { return progress_; }

  // Enqueuing

  static constexpr std::uint64_t any_end = UINT64_MAX;

  struct attempt {
    enum class kind : unsigned char { issued, overtaken, blocked } outcome;
    bool needs_watching = false;
    std::uint64_t position = 0;
    /// What a blocked command must wait for, and how.
    command_ref blocker = nullptr;
    edge_kind blocked_until = edge_kind::order;
  };

  /// Enqueues the command's work behind `awaited`, and gives it its completion. It is overtaken if
  /// the queue no longer ends at `expected_end`. Throws what the plugin refuses.
  attempt issue(command &next, std::span<const pi_event> awaited, std::uint64_t expected_end);

  /// A command that ends when all that is now in the queue has, or null if that is known to be so.
  /// It may count in what the user has enqueued natively.
  command_ref end(bool with_users_work);

  // Waiting

  /// Null if the place is known to have been passed with success.
  pi_event event_at(marker &place);
  pi_event complete_event_for(marker &passed);
  /// False if the command there failed, which it reports.
  bool wait_for(marker &place, bool is_background) noexcept;
  bool poll(marker &place) noexcept;

  void finish() noexcept;
  bool poll_idle() noexcept;
  /// Like poll_idle, but it reads no reports, so it may be false although all has ended.
  bool glance() noexcept;
  /// The same, but it waits a moment for the tail of a copy that has already blocked its issuer.
  bool glance_past_copy() noexcept;

  // These ask no driver.

  bool has_own_work() const noexcept { return !progress_.is_idle() || is_occupied_; }
  bool is_known_idle() const noexcept { return !has_own_work() && !is_shared_; }
  /// The thread that occupies it, or none.
  std::thread::id occupier() noexcept;
  /// Whether the driver may make the next call wait for room.
  bool may_be_full() const noexcept;
  /// Whether work that need not be in this queue may be put there.
  bool is_open_to_all() const noexcept { return !is_occupied_ && !is_shared_ && borrowers == 0; }

  /// From now on the user may enqueue work that the runtime does not see.
  void share() noexcept { is_shared_ = true; }
  bool is_shared() const noexcept { return is_shared_; }

  /// The host tasks that have its handle now.
  std::atomic<unsigned> borrowers = 0;
  /// Whether it stayed busy while others drained.
  std::atomic<bool> is_slow = false;
  spare_memory spares;
  watch_list watched;

private:
  using mutex = ranked_mutex<lock_rank::stream>;

  command_ref occupant() noexcept;
  void set_occupant(command *next) noexcept;
  /// Returns the occupant instead, if there is one, so that nobody waits for its driver's call.
  command_ref lock_unless_occupied(std::unique_lock<mutex> &lock) noexcept;

  attempt find_blocker(const command &next);
  void retire_last() noexcept;
  std::uint64_t place_next();
  command_ref stand_in_for_last();
  void enqueue_work(command &next, std::unique_lock<mutex> &lock);
  pi_result try_mark(marker &place) noexcept;
  void note_fault(std::uint64_t position, const pi_error &fault) noexcept;
  void settle(std::uint64_t position, pi_result outcome) noexcept;

  work_queue &owner_;
  const plugin &plugin_;
  schedule::progress progress_;
  scratch_memory scratch_;
  pending_reports reports_;
  const owned<pi_queue> handle_;
  const std::uint64_t most_backlog_;
  const bool may_wait_in_driver_;

  mutex mutex_;
  marker_ref last_;
  std::uint64_t prints_until_ = 0; ///< the last position that must_print_first
  /// Whose work is being enqueued, if that may take long. Nothing else touches the queue meanwhile.
  /// It changes under both locks.
  command *occupant_ = nullptr;
  spin_lock occupant_lock_;
  /// Waiting for the whole queue spares an event, until that once holds up another thread's
  /// command.
  bool is_contended_ = false;
  std::atomic<unsigned> whole_waiters_ = 0;
  std::atomic<bool> is_occupied_ = false, is_shared_ = false;
  std::atomic<std::uint64_t> faults_reported_through_ = 0;
  std::atomic<std::uint64_t> last_blocking_copy_ = 0; ///< its position
};

} // namespace sycl::detail
