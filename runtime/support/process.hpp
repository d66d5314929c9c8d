// The runtime's life within the process: fork, exit and the unloading of libraries.
//
// SYCL objects may be static and outlive main, so the library destroys none of its own state.
#pragma once

#include <sys/types.h>

#include <atomic>
#include <utility>

namespace sycl::detail {

/// The process's one `T`, made on first use and never destroyed.
template <typename T> T &immortal() {
  static T &instance = *new T();
  return instance;
}

extern std::atomic<bool> in_forked_child;

/// Whether this process was forked from one whose runtime had started. It then has none of the
/// runtime's threads, may not call a driver, and may find any lock held: destructors must do
/// nothing.
inline bool forked() noexcept { return in_forked_child.load(std::memory_order_relaxed); }

[[noreturn]] void throw_forked();

/// For the top of every call that takes a lock or waits.
inline void refuse_if_forked() {
  if (forked()) [[unlikely]]
    throw_forked();
}

/// From here on, a forked child is refused. The loader calls it before it touches a plugin.
void mark_runtime_started();

/// Names the function that waits for all commands that can still finish. It runs at exit, and
/// before the kernels of a library that is being unloaded are released; never in a forked child.
void set_drain_function(void (*drain)() noexcept) noexcept;
void drain_commands() noexcept;

/// Makes exit drain the commands before it runs any handler that is registered by now. Drivers
/// register theirs as they start and as they first compile, so it is called after each such step.
void drain_first_at_exit();

/// Spans the loading of a kernel. A driver that compiles makes static objects, which exit would
/// destroy before it drains. So the main thread's exit first waits for those that others have
/// begun.
class driver_build {
public:
  driver_build() noexcept;
  driver_build(const driver_build &) = delete;
  ~driver_build();

  /// Whether exit would wait for one that began now.
  static bool is_awaited() noexcept;
};

bool has_address_sanitizer() noexcept;

/// `gettid`, which glibc has only from 2.30.
pid_t system_thread_id() noexcept;

extern std::atomic<bool> exit_has_begun;

/// Whether exit has begun to drain.
inline bool exiting() noexcept { return exit_has_begun; }
/// Whether it is this thread that called it.
bool runs_exit() noexcept;

} // namespace sycl::detail
