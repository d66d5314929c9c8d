// Unified shared memory.
#pragma once

#include <sycl/khr/split_headers/version.hpp>
#include <sycl/usm.hpp>
