// The state of a submitted command.
#pragma once

#include <sycl/backend.hpp>
#include <sycl/detail/descriptor.hpp>
#include <sycl/detail/shared_object.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace sycl {

class event;

namespace info {

enum class event_command_status : int { submitted, running, complete };

namespace event {
SPOKE_DESCRIPTOR(command_execution_status, event_command_status, const sycl::event &)
} // namespace event

namespace event_profiling {
SPOKE_DESCRIPTOR(command_submit, std::uint64_t, const sycl::event &)
SPOKE_DESCRIPTOR(command_start, std::uint64_t, const sycl::event &)
SPOKE_DESCRIPTOR(command_end, std::uint64_t, const sycl::event &)
} // namespace event_profiling

} // namespace info

namespace detail {
class command;
SPOKE_API void retain(command *submitted) noexcept;
SPOKE_API void release(command *submitted) noexcept;
/// Differs from every earlier result.
SPOKE_API std::uint64_t new_identity() noexcept;

} // namespace detail

class SPOKE_VISIBLE event {
public:
  event() noexcept : identity_(detail::new_identity()) {}
  event(const event &other) noexcept : command_(other.command_), identity_(other.identity_) {
    if (command_) detail::retain(command_);
  }
  event(event &&other) noexcept
      : command_(std::exchange(other.command_, nullptr)), identity_(other.identity_) {}
  event &operator=(event other) noexcept {
    std::swap(command_, other.command_);
    identity_ = other.identity_;
    return *this;
  }
  ~event() {
    if (command_) detail::release(command_);
  }

  SPOKE_API backend get_backend() const noexcept;
  SPOKE_DEPRECATED("use get_backend") bool is_host() const {
    return get_backend() == backend::host;
  }

  /// Leaves out the events that are known to be complete.
  SPOKE_RETURNS_CONTAINER std::vector<event> get_wait_list() const {
    return list_dependencies().to_vector();
  }

  SPOKE_API void wait() const;
  SPOKE_API void wait_and_throw() const;
  static void wait(const std::vector<event> &eventList) {
    for (const event &each : eventList) each.wait();
  }
  static void wait_and_throw(const std::vector<event> &eventList) { wait_and_throw_all(eventList); }

  template <typename Param> typename Param::return_type get_info() const {
    return Param::query(*this);
  }
  template <typename Param> typename Param::return_type get_backend_info() const {
    return Param::query(*this);
  }
  template <typename Param> typename Param::return_type get_profiling_info() const {
    return Param::query(*this);
  }

  friend bool operator==(const event &a, const event &b) noexcept {
    return a.identity_ == b.identity_;
  }
  friend bool operator!=(const event &a, const event &b) noexcept { return !(a == b); }

private:
  friend struct detail::object_access;
  friend struct std::hash<event>;
  friend detail::command *command_of(const event &source) noexcept { return source.command_; }

  /// Takes over the caller's reference.
  __attribute__((visibility("hidden"))) explicit event(detail::command *owned) noexcept;

  SPOKE_API detail::shared_list<event> list_dependencies() const;
  SPOKE_API static void wait_and_throw_all(detail::list_view<event> events);

  detail::command *command_ = nullptr; ///< null in one that was default constructed
  std::uint64_t identity_;
};

namespace detail {

/// A parameter that takes one event, a vector of them or a braced list, and copies none.
struct event_span : list_view<event> {
  using list_view::list_view;
  event_span() noexcept = default;
  event_span(const event &one) noexcept : list_view(&one, 1) {}
};

} // namespace detail
} // namespace sycl

template <> struct std::hash<sycl::event> {
  std::size_t operator()(const sycl::event &source) const noexcept { return source.identity_; }
};
