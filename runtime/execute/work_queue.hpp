// The native queues of one SYCL queue, and its commands that have not reached them.
//
// Commands hold it, so it lasts until its work has ended although the user's queue is gone.
#pragma once

#include <runtime/execute/stream.hpp>

#include <boost/intrusive/list.hpp>

#include <array>
#include <chrono>

namespace sycl::detail {

class work_queue : public std::enable_shared_from_this<work_queue> {
public:
  struct settings {
    bool is_in_order = false, is_profiling = false;
    std::uint32_t flags = 0; ///< of pi_queue_flag
    /// False if its work only waits for the user's native events, which may never complete.
    /// Nothing but its commands' own events then waits for that.
    bool owns_work = true;
  };

  /// With `native`, it is in order and runs on that.
  static std::shared_ptr<work_queue> create(std::shared_ptr<context_impl> context,
                                            device_impl &device, async_handler handler,
                                            settings given, owned<pi_queue> native = {});
  ~work_queue();

  context_impl &context() const noexcept { return *context_; }
  device_impl &device() const noexcept { return device_; }
  std::uint64_t id() const noexcept { return id_; }
  /// For people, such as "queue 3 on NVIDIA T4".
  std::string label() const;
  bool is_in_order() const noexcept { return settings_.is_in_order; }
  bool is_profiling() const noexcept { return settings_.is_profiling; }
  /// Whether its commands are timed, for the user or for an observer.
  bool is_timed() const noexcept { return settings_.flags & PI_QUEUE_PROFILING; }
  bool is_observed() const noexcept { return is_observed_; }
  /// See schedule::traits.
  const void *domain() const noexcept { return domain_; }
  async_errors &errors() noexcept { return errors_; }

  // Streams. An in-order queue runs the user's commands on the first, and others only transfers
  // and the steps of graphs.

  std::span<const std::unique_ptr<stream>> streams() const noexcept {
    return {streams_.data(), stream_count_.load(std::memory_order_acquire)};
  }
  stream &first_stream() const noexcept { return *streams_[0]; }

  struct choice {
    stream *target;
    std::uint64_t expected_end; ///< see stream::issue
  };
  choice choose_stream(const command &next);
  /// One with nothing to do, if there can be one.
  choice free_stream(bool may_be_first = true);

  // A submitted command is open for as long as it is parked or runs on the host.

  void open(command &next);
  void close(command &ended);
  /// Of those that were opened up to the number `last`.
  command_ref oldest_open(std::uint64_t last = UINT64_MAX);
  command_ref newest_open();
  bool has_running_command(std::span<const std::thread::id> unless_on);

  enum class scope : unsigned char {
    device_work, ///< a host task that runs for the life of the program is no part of that
    own_work,
    with_users_work ///< also what was enqueued natively
  };
  /// Makes `next` follow the work that is on the streams, and the commands that were opened after
  /// `seen`, which it moves on.
  void follow_all(command &next, std::uint64_t &seen, scope followed);
  /// A command that ends when the device work that was submitted by now has, or null if that is so
  /// already. It holds up nothing.
  command_ref join();
  /// Asks no driver.
  bool may_have_work() const noexcept;

  void wait();
  void finish_streams() noexcept;
  bool is_empty();

  /// The calls of `submit` that are under way.
  std::atomic<unsigned> submitters = 0;
  /// Whether another thread submitted to it while the process was exiting.
  std::atomic<bool> is_abandoned = false;

private:
  /// A burst shares the usual ones. More are made while those are taken by long commands.
  static constexpr std::size_t usual_streams = 8, most_streams = 64;

  work_queue(std::shared_ptr<context_impl> context, device_impl &device, async_handler handler,
             settings given);

  stream *add_stream(owned<pi_queue> native);
  stream *try_add_stream();
  bool note_crowding() noexcept;
  stream *look_for_drained(std::span<const std::unique_ptr<stream>> candidates, bool has_paused);

  const std::shared_ptr<context_impl> context_;
  device_impl &device_;
  const std::uint64_t id_ = new_identity();
  const settings settings_;
  const bool is_observed_;
  const void *const domain_;
  async_errors errors_;

  spin_lock streams_lock_;
  std::array<std::unique_ptr<stream>, most_streams> streams_;
  std::atomic<std::size_t> stream_count_ = 0;
  std::atomic<std::size_t> turns_ = 0; ///< commands that found no idle stream, since the last wait
  std::atomic<std::chrono::steady_clock::time_point> last_crowded_at_{};

  ranked_mutex<lock_rank::queue_join> join_mutex_;
  command_ref last_join_;
  std::uint64_t joined_through_ = 0;

  leaf_mutex open_mutex_;
  std::condition_variable closed_;
  boost::intrusive::list<
      command, boost::intrusive::member_hook<command, boost::intrusive::list_member_hook<>,
                                             &command::open_hook>>
      open_;
  std::uint64_t opened_ = 0, wake_after_ = UINT64_MAX;
  std::atomic<bool> has_open_ = false;
};

} // namespace sycl::detail
