// The short vector, its swizzles and its aliases.
#pragma once

#include <sycl/khr/split_headers/version.hpp>
#include <sycl/vec.hpp>
