// From an operation to the calls of a plugin.
#pragma once

#include <runtime/execute/operation.hpp>
#include <runtime/memory/scratch_memory.hpp>

namespace sycl::detail {

/// Throws what the plugin refuses. The user's own code is not run here.
void enqueue(const operation::any &work, const plugin &owner, pi_queue queue);

pi_launch describe_launch(const operation::launch &launch);

/// Whether enqueuing it may wait until its native queue has drained.
bool may_block_its_issuer(const operation::any &work, const device_impl &device);
/// Whether it is a kernel over an empty range, which no plugin takes.
bool has_no_items(const operation::any &work);
/// Whether it may fail in a way that only its report tells.
bool can_fail(const operation::any &work);

/// Whether what follows must wait until its text has been written out. A CPU's kernels run within
/// the process, so one that crashes would take the text with it.
bool must_print_first(const operation::any &work, const device_impl &device);

/// The most that one of its scratch slots asks for.
std::size_t scratch_bytes(const operation::launch &launch);
/// The size of the launch's slice for reports, or 0 if it needs none.
std::size_t report_bytes(const operation::launch &launch);

// Each writes addresses into the launch's arguments.
void give_scratch(operation::launch &launch, scratch_memory &scratch);
void give_report_slice(operation::launch &launch, void *slice);

} // namespace sycl::detail
