// Does what the dependency engine asks for, on native queues and workers.
//
// Quick work is done by whichever thread makes it ready. What takes long (user code, a copy that
// blocks) is done by the thread that submitted it if it is ready at once, and else by a worker.
#pragma once

#include <runtime/execute/command.hpp>
#include <runtime/support/postponed.hpp>

namespace sycl::detail {

/// Settles how the command runs, once its operation is final.
void prepare(command &next);

/// The commands of one call of `submit`. They are ordered under locks, and started after those.
class submission {
public:
  /// Adds a prepared command, which is issued right away if that is quick. Its queue then orders
  /// later commands after it. If the user's own is refused here, `finish` throws that.
  void add(const command_ref &next, bool is_users_own = false);
  /// The caller holds no lock.
  void finish();

private:
  const postponing ends_;
  agenda todo_;
  small_vector<command_ref, 2> unstarted_;
  const command *users_own_ = nullptr;
  std::exception_ptr refusal_;
};

// The caller of the rest holds no lock.

/// Starts one of the runtime's own commands.
void start(const command_ref &next);
/// The same, after waiting for its dependencies, which spares a change of threads.
void start_when_ready(const command_ref &next);

/// Learns how an issued command ended, and tells the engine. It waits for the command.
void conclude(command &issued);
/// Lets `follower`, a copy that is parked on `issued`, go on, for which it may wait as above. If
/// the copy can then start, this thread runs it.
void conclude_and_start(command &issued, command &follower);

/// Whether this thread is destroying a host task's callable, and so must not wait for commands.
bool is_ending_host_task() noexcept;
/// The host task that this thread is running, or null.
const command *running_host_task() noexcept;

} // namespace sycl::detail
