// The limits that containers, systemd and batch systems put on a process through control groups.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

namespace spoke::host {

/// The tightest of the process's own group and those above it, in either version of the interface.
class cgroup_limits {
public:
  static constexpr std::uint64_t unlimited = UINT64_MAX;

  /// `root` is the folder that holds `proc` and the mounts.
  explicit cgroup_limits(const std::filesystem::path &root = "/");

  /// The quota of processor time, rounded up to whole cores.
  std::uint64_t cores() const;
  std::uint64_t memory_bytes() const;
  /// What is left of that, counting the cached files that the kernel drops first as free.
  std::uint64_t free_memory_bytes() const;

private:
  std::vector<std::filesystem::path> cpu_groups_, memory_groups_;
};

} // namespace spoke::host
