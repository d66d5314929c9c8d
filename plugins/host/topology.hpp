// Which of the process's cores lie together, as sysfs tells it.
#pragma once

#include <sched.h>

#include <filesystem>
#include <vector>

namespace spoke::host {

/// What one thread of a kernel runs on. Its node and cache are numbers that tell them from others.
struct compute_unit {
  cpu_set_t cores;
  int node, cache; ///< of NUMA, and of the third level
};

/// Shares the cores out among `count` units, in an order that keeps neighbours together: a NUMA
/// node's, within it a cache's, and within that the threads of a core.
std::vector<compute_unit>
compute_units_of(const cpu_set_t &cores, unsigned count,
                 const std::filesystem::path &folder = "/sys/devices/system/cpu");

} // namespace spoke::host
