// Reductions, reducers and the function objects.
#pragma once

#include <sycl/khr/split_headers/version.hpp>
#include <sycl/reduction.hpp>
