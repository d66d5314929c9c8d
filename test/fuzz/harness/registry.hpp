// Where the two compilations of each random kernel meet.
#pragma once

#include "launch.hpp"

#include <initializer_list>

namespace serial {
class handler;
}

namespace fuzz {

struct requirements {
  /// Zero if the kernel takes any.
  u32 sub_group_size;
  /// Whether a work-item may wait for a lock that another holds.
  bool takes_locks;
};

using serial_function = void(serial::handler &, const launch &);

/// Registers a kernel as plain C++. The one for the device is in device.hpp.
struct serial_kernel {
  serial_kernel(const char *name, serial_function &submit, requirements needs,
                std::initializer_list<launch> launches);
};

} // namespace fuzz
