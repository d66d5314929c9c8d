// -fsanitize=spoke: finds races between a launch's work-items, reads of local memory that nothing
// wrote, and indices outside an accessor's range.
#pragma once

#include <spoke/host_abi.hpp>

#include <memory>

namespace spoke::host {

/// Lets the kernel call the sanitizer, if it was built to.
void connect_sanitizer(const host_abi::kernel &kernel);

class launch_checker;

/// While it lives, this thread runs one launch of such a kernel. It lies on the stack, and all
/// below it there is taken for private memory.
class sanitized_launch {
public:
  /// Throws if the launch has too many work-items to follow.
  sanitized_launch(const host_abi::kernel &kernel, const host_abi::launch &shape);
  sanitized_launch(const sanitized_launch &) = delete;
  ~sanitized_launch();

  /// Before each call of the kernel's entry point, with the memory that it gets.
  static void use_memory(const void *local, const void *scratch, const void *own) noexcept;

private:
  std::unique_ptr<launch_checker> checker_;
};

} // namespace spoke::host
