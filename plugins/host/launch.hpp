// Running a kernel: choosing its variant, and sharing its packs or work-groups between threads.
#pragma once

#include "memory.hpp"

#include <spoke/host_abi.hpp>
#include <spoke/pi.h>

#include <cstddef>
#include <cstdint>

namespace spoke::host {

/// All that is decided when a kernel is enqueued.
struct launch_plan {
  const host_abi::kernel *kernel;
  const host_abi::variant *variant;
  host_abi::launch shape;
  std::uint64_t units; ///< packs or work-groups
};

/// Throws when the device cannot run this shape.
launch_plan plan_launch(const host_abi::kernel &kernel, const pi_launch &launch);

/// Throws when memory runs out or SPOKE_CHECK finds a fault. A trap only skips what has not begun.
void run_launch(const launch_plan &plan, const std::byte *arguments, workspace &memory);

} // namespace spoke::host
