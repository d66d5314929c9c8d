// What any thread may ask about a command. The caller holds no lock.
#pragma once

#include <runtime/execute/command.hpp>

namespace sycl::detail {

/// A copy that blocks is otherwise a worker's, and waking that and being woken takes longer than
/// a small copy does. False unless `awaited` is such a copy, behind only others and a running
/// command.
bool take_over_next_copy(command &awaited);
void wait_until_issued(command &awaited);
void wait(command &awaited);
/// Whether it is the host task that this thread runs, or is parked behind that.
bool is_behind_own_host_task(command &asked);

/// Waits for it to leave the graph, but gives up, with false, at a command in its way that
/// `is_worth_waiting_for` refuses. One that has not been started, such as a live host accessor's,
/// is always refused.
bool try_wait_until_issued(command &awaited, bool (*is_worth_waiting_for)(const command &));

info::event_command_status status_of(command &asked);
/// Waits for the command, unless it is the time of submission that is asked for.
std::uint64_t time_of(command &timed, completion::moment which);

/// The user's commands that it waits for.
std::vector<command_ref> incomplete_dependencies(command &asked);

} // namespace sycl::detail
