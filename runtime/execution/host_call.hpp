// Runs the user's host tasks and native commands.
#pragma once

#include <runtime/graph/operation.hpp>

namespace sycl::detail {

class queue_impl;

/// Runs a host task to its end, which includes the native work that it enqueued.
void run_host_call(operation::host_call &call, queue_impl &queue);

/// Calls the function, set up for native calls and with `native_queue` as its queue.
void run_with_handles(operation::host_call &call, queue_impl &queue, pi_queue native_queue);

/// The native queue of the interop_handle, if this thread is in a function of `queue` that has one.
pi_queue lent_queue(const queue_impl &queue) noexcept;

} // namespace sycl::detail
