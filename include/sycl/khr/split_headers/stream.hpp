// Formatted output from kernels.
#pragma once

#include <sycl/khr/split_headers/version.hpp>
#include <sycl/stream.hpp>
