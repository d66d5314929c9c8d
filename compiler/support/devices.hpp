// The devices that a program is built for, as far as a file's text can tell them apart.
#pragma once

#include <climits>
#include <cstdint>

namespace spoke::compiler {

/// A set of the rows of targets/targets.hpp.
enum target_set : std::uint8_t {
  no_target = 0,
  cuda_target = 1U << 0,
  opencl_target = 1U << 1,
  host_target = 1U << 2,
  every_target = cuda_target | opencl_target | host_target
};

struct device_kind {
  target_set target = no_target;
  unsigned sm = 0; ///< of CUDA's
};

/// Those that share one parse of a file.
struct device_set {
  unsigned targets = every_target;
  unsigned first_sm = 0, end_sm = UINT_MAX;

  bool has_sm(unsigned sm) const { return first_sm <= sm && sm < end_sm; }
  bool contains(device_kind kind) const {
    return targets & kind.target && (kind.target != cuda_target || has_sm(kind.sm));
  }
};

} // namespace spoke::compiler
