// Keeps the threads of one kernel on different cores. Linux may wake a worker on the core of the
// thread that woke it, and leave both there for longer than most kernels run.
#pragma once

#include <sched.h>

namespace spoke::host {

class core_set {
public:
  /// Tells whether it was new. An unknown core, below 0, always is.
  bool add(int core) {
    if (core < 0) return true;
    const bool is_new = !CPU_ISSET(core, &cores_);
    CPU_SET(core, &cores_);
    return is_new;
  }

  /// Moves the caller to another of the cores that it may use, if there is one, without pinning it.
  void leave() const {
    cpu_set_t allowed, others;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
    CPU_AND(&others, &allowed, &cores_);
    CPU_XOR(&others, &others, &allowed);
    if (sched_setaffinity(0, sizeof others, &others) == 0)
      sched_setaffinity(0, sizeof allowed, &allowed);
  }

private:
  cpu_set_t cores_{};
};

/// Keeps the calling thread on those cores while it lives, unless they are null.
class confinement {
public:
  explicit confinement(const cpu_set_t *cores)
      : has_moved_(cores && sched_getaffinity(0, sizeof before_, &before_) == 0 &&
                   !CPU_EQUAL(cores, &before_) && sched_setaffinity(0, sizeof *cores, cores) == 0) {
  }
  confinement(const confinement &) = delete;
  ~confinement() {
    if (has_moved_) sched_setaffinity(0, sizeof before_, &before_);
  }

private:
  cpu_set_t before_;
  bool has_moved_;
};

} // namespace spoke::host
