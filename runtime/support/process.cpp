#include <runtime/support/errors.hpp>
#include <runtime/support/process.hpp>

#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdlib>
#include <mutex>

/// Null unless the process has AddressSanitizer.
extern "C" [[gnu::weak, gnu::visibility("default")]] void __asan_init();

namespace sycl::detail {
namespace {

/// Each exit handler costs memory, and a driver has registered all of its own after a few steps.
constexpr int max_exit_handlers = 64;

std::atomic<void (*)() noexcept> drain_function = nullptr;
std::atomic<int> exit_handlers = 0;
thread_local bool is_exiting_thread = false;

std::atomic<int> builds = 0;
std::atomic<bool> has_main_thread_ended = false;
thread_local int own_builds = 0; ///< a driver may call exit

/// Exit destroys its thread's own objects before it runs any handler.
struct end_of_main_thread {
  ~end_of_main_thread() {
    has_main_thread_ended = true;
    for (int seen = builds; seen > own_builds && !forked(); seen = builds) builds.wait(seen);
  }
};

[[gnu::constructor]] void watch_main_thread() {
  if (system_thread_id() == getpid()) thread_local const end_of_main_thread watch;
}

} // namespace

std::atomic<bool> in_forked_child = false, exit_has_begun = false;

void throw_forked() {
  throw_error(errc::runtime,
              "SYCL cannot be used in a process that was forked after its parent had used SYCL, "
              "since drivers and threads do not survive fork. Fork before the first SYCL call, or "
              "exec in the child.");
}

void mark_runtime_started() {
  static std::once_flag once;
  std::call_once(once, [] { pthread_atfork(nullptr, nullptr, [] { in_forked_child = true; }); });
}

void set_drain_function(void (*drain)() noexcept) noexcept { drain_function = drain; }

void drain_commands() noexcept {
  if (const auto drain = drain_function.load(); drain && !forked()) drain();
}

void drain_first_at_exit() {
  if (exit_handlers >= max_exit_handlers) return;
  ++exit_handlers;
  std::atexit([] {
    is_exiting_thread = true;
    exit_has_begun = true;
    drain_commands();
  });
}

driver_build::driver_build() noexcept {
  ++own_builds;
  ++builds;
}

driver_build::~driver_build() {
  drain_first_at_exit();
  --own_builds;
  --builds;
  builds.notify_all();
}

bool driver_build::is_awaited() noexcept { return has_main_thread_ended || exiting(); }

bool runs_exit() noexcept { return is_exiting_thread; }

pid_t system_thread_id() noexcept { return static_cast<pid_t>(syscall(SYS_gettid)); }

bool has_address_sanitizer() noexcept { return __asan_init != nullptr; }

} // namespace sycl::detail
