#include <runtime/execute/observer.hpp>
#include <runtime/execute/waiting.hpp>
#include <runtime/execute/work_queue.hpp>

namespace sycl {
namespace {

using detail::command;
using moment = detail::completion::moment;

/// Null for an event that was default constructed.
command *running_command_of(const event &source) {
  command *found = command_of(source);
  if (found && found->recorded)
    detail::throw_error(errc::invalid,
                        "the event is of a graph's node, and can only order other nodes");
  return found;
}

void note_awaited(const command &complete) {
  if (complete.observed) notify(&detail::observer::awaited_command, complete.id());
}

std::uint64_t time_of(const event &source, moment which) {
  command *timed = running_command_of(source);
  if (!timed || !timed->queue()->is_profiling())
    detail::throw_error(errc::invalid, "an event has times only if its queue has "
                                       "property::queue::enable_profiling");
  if (which != moment::submit) source.wait();
  return detail::time_of(*timed, which);
}

} // namespace

void detail::retain(command *submitted) noexcept {
  intrusive_ptr_add_ref(submitted);
  submitted->queue()->errors().hold_handler();
}

void detail::release(command *submitted) noexcept {
  if (forked()) return;
  submitted->queue()->errors().release_handler();
  intrusive_ptr_release(submitted);
}

event::event(command *owned) noexcept : command_(owned), identity_(owned->id()) {
  owned->queue()->errors().hold_handler();
}

backend event::get_backend() const noexcept {
  if (command_) return command_->queue()->device().get_plugin().get_backend();
  try {
    return device().get_backend();
  } catch (const exception &) {
    return backend::host; // there is no default device, and this function cannot say so
  }
}

detail::shared_list<event> event::list_dependencies() const {
  std::vector<event> events;
  if (command_)
    for (detail::command_ref &other : incomplete_dependencies(*command_))
      events.push_back(event(other.detach()));
  return events;
}

void event::wait() const {
  if (!running_command_of(*this)) return;
  detail::wait(*command_);
  note_awaited(*command_);
}

void event::wait_and_throw() const { wait_and_throw_all({this, 1}); }

void event::wait_and_throw_all(detail::list_view<event> events) {
  // Errors of what they wait for are delivered too, and those are known only while they are
  // pending.
  std::vector<detail::command_ref> related;
  for (const event &each : events)
    if (each.command_) {
      for (detail::command_ref &other : incomplete_dependencies(*each.command_))
        related.push_back(std::move(other));
      related.emplace_back(each.command_);
    }
  for (const event &each : events) each.wait();
  for (const detail::command_ref &each : related) each->queue()->errors().deliver();
}

info::event_command_status info::event::command_execution_status::query(const sycl::event &source) {
  command *asked = running_command_of(source);
  if (!asked) return event_command_status::complete;
  const event_command_status status = status_of(*asked);
  if (status == event_command_status::complete) note_awaited(*asked);
  return status;
}

std::uint64_t info::event_profiling::command_submit::query(const sycl::event &source) {
  return time_of(source, moment::submit);
}
std::uint64_t info::event_profiling::command_start::query(const sycl::event &source) {
  return time_of(source, moment::start);
}
std::uint64_t info::event_profiling::command_end::query(const sycl::event &source) {
  return time_of(source, moment::end);
}

} // namespace sycl
