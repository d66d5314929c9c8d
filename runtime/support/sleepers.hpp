// The threads that sleep until some command moves on. Exit must not wait for them: they may be in
// a host task, and wait for what the thread that called exit will never do.
#pragma once

#include <boost/intrusive/list_hook.hpp>

#include <sys/types.h>

#include <cstdint>
#include <thread>
#include <vector>

namespace sycl::detail {

struct sleeper {
  std::thread::id thread;
  pid_t system_id;
  bool is_worker;
  std::uint64_t sleep_number; ///< tells one sleep of a thread from its next
  bool operator==(const sleeper &) const = default;
};

/// Spans such a sleep.
class sleep_for_commands : public boost::intrusive::list_base_hook<> {
public:
  sleep_for_commands() noexcept;
  sleep_for_commands(const sleep_for_commands &) = delete;
  ~sleep_for_commands();

  const sleeper &who() const noexcept { return who_; }

private:
  sleeper who_;
};

/// Leaves out those that have been woken and only wait for a core.
std::vector<sleeper> sleepers();

} // namespace sycl::detail
