// One native queue, and how far it has come.
//
// Commands are numbered as they are issued. A native event costs time, so one is recorded only for
// a command that somebody still holds when the next is issued, or asks about.
#pragma once

#include <runtime/execution/async_errors.hpp>
#include <runtime/execution/launch_memory.hpp>
#include <runtime/graph/command.hpp>

#include <map>

namespace sycl::detail {

class lane : public std::enable_shared_from_this<lane> {
public:
  lane(std::shared_ptr<context_impl> context, const device_impl &device, owned<pi_queue> handle,
       std::shared_ptr<async_errors> errors);

  pi_queue handle() const noexcept { return handle_.get(); }

  /// Enqueues the command's work behind `awaited`. Throws what the plugin refuses.
  void issue(command &next, std::span<const pi_event> awaited);

  /// An event that completes no earlier than the command, and lives as long as it.
  pi_event marker_of(command &issued);
  void forget(command &ending) noexcept;

  /// False if the work faulted, which it reports.
  bool wait_for(command &issued) noexcept;
  /// Whether wait_for would return at once.
  bool poll(command &issued) noexcept;
  /// Has a worker wait for the command, so that those parked on it go on.
  void watch(command_ref issued);

  /// Keeps the memory of a buffer that has ended, which only this lane's work still uses, until
  /// that work is done. A buffer that comes meanwhile takes it and queues behind, with no wait for
  /// the host. False, and `memory` is left alone, if enough is kept already.
  bool keep_spare(std::unique_ptr<device_memory> &memory);
  std::unique_ptr<device_memory> take_spare(std::size_t bytes, std::size_t alignment);

  void finish() noexcept;
  bool poll_idle() noexcept;
  std::uint64_t time_of(pi_event timed) const;

  // These ask no driver.
  bool has_passed(std::uint64_t position) const noexcept {
    return position <= finished_.load(std::memory_order_acquire) && !has_faulted();
  }
  bool has_faulted() const noexcept { return has_faulted_; }
  bool ends_at(std::uint64_t position) const noexcept { return position == issued_; }
  bool has_own_work() const noexcept { return finished_ != issued_; }
  bool is_known_idle() const noexcept { return !has_own_work() && !is_shared_; }

  /// From now on the user may enqueue work that the runtime does not see.
  void share() noexcept { is_shared_ = true; }
  bool is_shared() const noexcept { return is_shared_; }

private:
  void provide_memory(operation::any &work);
  void enqueue(operation::any &work, queue_impl &owner, pi_queue queue);
  void replay(segment &part, queue_impl &owner);
  owned<pi_graph> record_natively(segment &part, queue_impl &owner);
  pi_event try_mark(command &issued) noexcept;
  bool reach(std::uint64_t position, pi_result outcome) noexcept;
  void watch_all();

  const std::shared_ptr<context_impl> context_;
  const plugin &plugin_;
  const std::shared_ptr<async_errors> errors_;
  const owned<pi_queue> handle_;

  std::mutex mutex_; ///< held while enqueueing
  launch_memory memory_;
  command *last_ = nullptr; ///< unless nobody holds it
  std::uint64_t reported_through_ = 0;
  std::atomic<std::uint64_t> issued_ = 0, finished_ = 0;
  std::atomic<std::uint64_t> first_printer_ = UINT64_MAX; ///< whose output is still on the device
  std::atomic<bool> has_faulted_ = false, is_shared_ = false;

  struct spare {
    std::unique_ptr<device_memory> memory;
    std::uint64_t used_until;
  };
  std::mutex spare_mutex_;
  std::vector<spare> spares_;
  std::atomic<bool> may_have_spares_ = false;

  std::mutex watch_mutex_;
  std::map<std::uint64_t, command_ref> watched_;
  bool has_watcher_ = false;
};

} // namespace sycl::detail
