// The integer functions.
#pragma once

#include <sycl/builtins/common.hpp> // abs, clamp, max and min
#include <sycl/builtins/integer.hpp>
#include <sycl/khr/split_headers/version.hpp>
