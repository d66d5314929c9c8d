// Where programs for DPC++ look for half.
#pragma once

#include <sycl/half.hpp>
