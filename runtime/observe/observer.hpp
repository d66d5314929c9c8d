// The one hook by which the checker, the timeline and the drawing see what a program does.
#pragma once

#include <runtime/graph/command.hpp>
#include <runtime/observe/observation.hpp>

#include <span>

namespace sycl::detail {

/// Any thread may call any of these. What was *awaited* is what the program itself knows to be
/// complete, which does not depend on timing.
class observer {
public:
  virtual ~observer() = default;

  /// The command has its dependencies, and is about to be parked or issued.
  virtual void starting(const command_ref &) {}
  virtual void awaited_command(std::uint64_t /*id*/) {}
  virtual void awaited_queue(std::uint64_t /*id*/) {}
  /// By a host accessor, or by the buffer's end.
  virtual void awaited_buffer(observation::buffer_use) {}

  virtual void allocated(context_impl &, const pi_allocation_info &, source_position) {}
  /// The memory is given back when the last copy of `block` goes.
  virtual void freeing(const std::shared_ptr<void> & /*block*/, source_position) {}
  /// The context ends, and takes the allocation with it.
  virtual void abandoned(const void * /*address*/) {}

  /// Nothing is running, and the drivers may be about to shut down.
  virtual void drained() {}
  /// After the program's static destructors.
  virtual void finish() {}
};

/// Those that the environment asks for. The first call throws errc::runtime if it asks wrongly.
std::span<observer *const> observers();

/// Whether an observer wants the times of all commands.
bool observers_want_times();

template <typename... Parameters, typename... Arguments>
void notify(void (observer::*event)(Parameters...), Arguments &&...arguments) {
  for (observer *each : observers()) (each->*event)(arguments...);
}

/// Completes the command's observation, and tells the observers.
void observe_start(const command_ref &next);
void observe_wait(const queue_impl &awaited);

std::unique_ptr<observer> make_checker();
std::unique_ptr<observer> make_timeline(const std::string &path);
std::unique_ptr<observer> make_drawing(const std::string &path);

} // namespace sycl::detail
