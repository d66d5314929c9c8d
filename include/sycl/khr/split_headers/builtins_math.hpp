// The math functions, with the native and the half-precision ones.
#pragma once

#include <sycl/builtins/math.hpp>
#include <sycl/builtins/native.hpp>
#include <sycl/khr/split_headers/version.hpp>
