// The runtime's threads, for host tasks and for waiting on drivers. A job may block for as long as
// it likes: when none makes progress, another thread starts.
#pragma once

#include <functional>

namespace sycl::detail {

/// `job` does not throw.
void run_on_worker(std::function<void()> job);

/// Waits until no job but the caller's own is waiting or running. False if there was none.
bool wait_for_workers();

} // namespace sycl::detail
