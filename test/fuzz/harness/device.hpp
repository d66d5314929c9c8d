// Included by the file of random kernels that spoke++ compiles.
#pragma once

#include "launch.hpp"

#include <sycl/sycl.hpp>

namespace fuzz {

using device_function = void(sycl::handler &, const launch &);

/// Registers a kernel to be compared with the serial one of the same name.
struct device_kernel {
  device_kernel(const char *name, device_function &submit);
};

} // namespace fuzz
