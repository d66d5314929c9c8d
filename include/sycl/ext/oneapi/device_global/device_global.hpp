// The path by which DPC++'s programs include device_global.
#pragma once

#include <sycl/ext/oneapi/experimental/device_global.hpp>
