// The runtime's threads.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <functional>

namespace sycl::detail {

/// The most host tasks that run at once. Others wait for one of those to end.
inline constexpr unsigned most_running_tasks = 4096;

// A job does not throw. Each of these is false, and drops the job, if no thread can be had for it.

/// For user code. About as many run at once as there are cores, not counting those that are
/// blocked.
[[nodiscard]] bool run_as_task(std::function<void()> job);
/// For waiting on a driver. It starts at once, however many tasks there are.
[[nodiscard]] bool run_as_waiter(std::function<void()> job);

/// Whether the system reports the thread as neither running nor ready to.
bool is_blocked(pid_t thread);
bool is_worker_thread() noexcept;

struct worker_activity {
  std::uint64_t posted = 0;
  std::size_t jobs = 0; ///< that wait or run, but for the caller's own
  bool operator==(const worker_activity &) const = default;
};
worker_activity activity_of_workers();

} // namespace sycl::detail
