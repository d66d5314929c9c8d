// Running a kernel: choosing its variant, and sharing its packs or work-groups between threads.
#pragma once

#include "memory.hpp"

#include <spoke/host_abi.hpp>
#include <spoke/pi.h>

#include <cstddef>
#include <cstdint>
#include <string>

namespace spoke::host {

inline const host_abi::kernel &kernel_of(pi_kernel handle) {
  return *reinterpret_cast<const host_abi::kernel *>(handle);
}

/// All that is decided when a kernel is enqueued.
struct launch_plan {
  const host_abi::kernel *kernel;
  const host_abi::variant *variant;
  host_abi::launch shape;
  std::uint64_t units; ///< packs or work-groups
};

/// Throws when the device cannot run this shape.
launch_plan plan_launch(const host_abi::kernel &kernel, const pi_launch &launch);

/// Such as "avx2 x16".
std::string name_of(const host_abi::variant &variant);

enum class threads : std::uint8_t { all_idle, this_one };

/// Throws when memory runs out or SPOKE_CHECK finds a fault. A trap only skips what has not begun.
void run_launch(const launch_plan &plan, const std::byte *arguments, workspace &memory,
                threads runners = threads::all_idle);

/// Runs a launch that is repeated, and keeps it to one thread while it takes less time than
/// gathering helpers would.
class repeated_launch {
public:
  explicit repeated_launch(const launch_plan &plan) : plan_(plan) {}
  void run(const std::byte *arguments, workspace &memory);

private:
  launch_plan plan_;
  threads runners_ = threads::all_idle;
  unsigned runs_before_trial_ = 0; ///< of running alone, once that has proved too slow
};

} // namespace spoke::host
