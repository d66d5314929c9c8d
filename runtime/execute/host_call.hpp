// Runs the user's host tasks and native commands.
#pragma once

#include <runtime/execute/operation.hpp>

namespace sycl::detail {

/// A graph's native command is offered a native graph when it first runs. If it takes that, later
/// runs launch what it added there. If not, each run calls it again.
struct recorded_native_work {
  bool was_offered = false;
  owned<pi_graph> graph;
};

/// Runs a host task to its end, which includes the native work that it enqueued.
void run_host_call(operation::host_call &call, work_queue &queue);

/// Has a native command enqueue its work on `native_queue`. What it throws goes to the queue's
/// errors.
void run_native_command(operation::host_call &call, work_queue &queue, pi_queue native_queue);

/// The native queue of the interop_handle, if this thread is in a function of `queue` that has one.
pi_queue lent_queue(const work_queue &queue) noexcept;

} // namespace sycl::detail
