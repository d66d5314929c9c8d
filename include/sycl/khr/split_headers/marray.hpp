// The math array and its aliases.
#pragma once

#include <sycl/khr/split_headers/version.hpp>
#include <sycl/marray.hpp>
