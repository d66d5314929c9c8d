// Gives freed USM back only when the commands that were submitted before cannot use it any more.
#pragma once

#include <runtime/execute/command.hpp>

namespace sycl::detail {

/// Null if the context has no such commands, and the memory can be given back at once. Otherwise a
/// draft that follows them.
command_ref follow_work_of(context_impl &context);
/// Starts that draft, which drops `memory` when it runs.
void defer(context_impl &context, const command_ref &after_work, std::shared_ptr<void> memory);

/// For an allocation that found no room: waits for the frees that wait only for devices.
void wait_for_deferred_frees(context_impl &context);

} // namespace sycl::detail
