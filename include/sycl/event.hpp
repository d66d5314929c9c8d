// The state of a submitted command.
#pragma once

#include <sycl/backend.hpp>
#include <sycl/detail/descriptor.hpp>
#include <sycl/detail/shared_object.hpp>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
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

class SPOKE_API event {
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

  backend get_backend() const noexcept;
  SPOKE_DEPRECATED("use get_backend") bool is_host() const {
    return get_backend() == backend::host;
  }

  /// Leaves out the events that are known to be complete.
  std::vector<event> get_wait_list() const;

  void wait() const;
  void wait_and_throw() const;
  static void wait(const std::vector<event> &eventList);
  static void wait_and_throw(const std::vector<event> &eventList);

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
  explicit event(detail::command *owned) noexcept;

  detail::command *command_ = nullptr; ///< null in one that was default constructed
  std::uint64_t identity_;
};

namespace detail {

/// A parameter that takes one event, a vector of them or a braced list, and copies none.
class event_span {
public:
  event_span() noexcept = default;
  event_span(const event &one) noexcept : event_span(&one, 1) {}
  event_span(const std::vector<event> &all) noexcept : event_span(all.data(), all.size()) {}
  event_span(std::initializer_list<event> all) noexcept : event_span(all.begin(), all.size()) {}

  const event *begin() const noexcept { return first_; }
  const event *end() const noexcept { return first_ + count_; }
  bool empty() const noexcept { return count_ == 0; }

private:
  event_span(const event *first, std::size_t count) noexcept : first_(first), count_(count) {}

  const event *first_ = nullptr;
  std::size_t count_ = 0;
};

} // namespace detail
} // namespace sycl

template <> struct std::hash<sycl::event> {
  std::size_t operator()(const sycl::event &source) const noexcept { return source.identity_; }
};
