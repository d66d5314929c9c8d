// Threads of a plugin's own, in a process that belongs to somebody else.
#pragma once

#include <spoke/process_cores.hpp>

#include <pthread.h>

#include <cerrno>
#include <csignal>
#include <memory>
#include <new>

namespace spoke::plugin {

/// Keeps the program's signals off the threads that are started meanwhile.
class signals_blocked {
public:
  signals_blocked() {
    sigset_t blocked;
    sigfillset(&blocked);
    for (const int own : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT, SIGSYS, SIGPROF})
      sigdelset(&blocked, own);
    pthread_sigmask(SIG_BLOCK, &blocked, &before_);
  }
  signals_blocked(const signals_blocked &) = delete;
  signals_blocked &operator=(const signals_blocked &) = delete;
  ~signals_blocked() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

private:
  sigset_t before_;
};

/// Runs `body` on a detached thread, which has all of the process's cores even if the caller is
/// pinned to one. Returns 0, or the errno that says why there is no such thread.
template <typename Body> int start_thread(Body body) noexcept {
  Body *const kept = new (std::nothrow) Body(std::move(body));
  if (!kept) return ENOMEM;
  const auto run = [](void *given) -> void * {
    (*std::unique_ptr<Body>(static_cast<Body *>(given)))();
    return nullptr;
  };
  const signals_blocked quiet;
  pthread_t thread;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setaffinity_np(&attributes, sizeof(cpu_set_t), &process_cores());
  int failure = pthread_create(&thread, &attributes, run, kept);
  pthread_attr_destroy(&attributes);
  // The cores may be unknown or gone, and a sandbox may forbid choosing any.
  if (failure && failure != EAGAIN) failure = pthread_create(&thread, nullptr, run, kept);
  if (failure)
    delete kept;
  else
    pthread_detach(thread);
  return failure;
}

} // namespace spoke::plugin
