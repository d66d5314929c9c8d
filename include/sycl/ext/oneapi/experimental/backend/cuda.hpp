// Where programs written for DPC++ look for CUDA interop.
#pragma once

#include <sycl/sycl.hpp>
