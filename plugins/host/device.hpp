// The processor that the program runs on.
#pragma once

#include <spoke/pi.h>

#include <cstdint>
#include <string>

namespace spoke::host {

inline constexpr std::uint64_t max_work_group_size = 8192;

class device {
public:
  /// Throws when a setting in the environment is invalid.
  static device &instance();

  const pi_device_info &info() const { return info_; }
  /// How many threads share a kernel.
  unsigned threads() const { return info_.compute_units; }
  /// The host_abi::requirement bits that the processor meets.
  std::uint32_t instruction_sets() const { return instruction_sets_; }
  /// See host_abi::launch.
  std::uint64_t streaming_bytes() const { return streaming_bytes_; }
  /// Whether SPOKE_CHECK asks for barriers to be checked.
  bool checks_barriers() const { return checks_barriers_; }

  static std::uint64_t free_memory_bytes();

private:
  device();

  std::string name_, vendor_;
  std::uint32_t instruction_sets_;
  bool checks_barriers_;
  std::uint64_t streaming_bytes_ = 0;
  pi_device_info info_{};
};

} // namespace spoke::host
