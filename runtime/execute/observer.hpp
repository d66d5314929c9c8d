// The one hook by which the checker, the profile and the pictures see what a program does.
#pragma once

#include <runtime/execute/command.hpp>
#include <runtime/execute/observation.hpp>

#include <sycl/detail/source_position.hpp>

#include <span>

namespace sycl::detail {

/// Any thread may call any of these. What was *awaited* is what the program itself knows to be
/// complete, which does not depend on timing.
class observer {
public:
  virtual ~observer() = default;

  /// The command has its dependencies, and is about to be parked or issued. Its queue's lock is
  /// held.
  virtual void starting(const command_ref &) {}
  /// A submission has let go of its locks.
  virtual void submitted() {}
  virtual void awaited_command(std::uint64_t /*id*/) {}
  virtual void awaited_queue(std::uint64_t /*id*/) {}
  /// By a host accessor, or by the buffer's end.
  virtual void awaited_buffer(observation::buffer_use) {}

  /// This thread is about to sleep until the command has been issued, or else the queue's oldest.
  virtual void sleeping(command * /*awaited*/, work_queue * /*whole*/) {}
  virtual void woken() {}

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

/// Called at most once, before there is a queue or an allocation. They live for ever.
void install_observers(const std::vector<observer *> &chosen) noexcept;
std::span<observer *const> observers() noexcept;

template <typename... Parameters, typename... Arguments>
void notify(void (observer::*event)(Parameters...), Arguments &&...arguments) {
  for (observer *each : observers()) (each->*event)(arguments...);
}

/// Spans such a sleep.
class observed_sleep {
public:
  observed_sleep(command *awaited, work_queue *whole) {
    notify(&observer::sleeping, awaited, whole);
  }
  observed_sleep(const observed_sleep &) = delete;
  ~observed_sleep() { notify(&observer::woken); }
};

/// Completes the command's observation, and tells the observers.
void observe_start(const command_ref &next);
void observe_wait(const work_queue &awaited);

} // namespace sycl::detail
