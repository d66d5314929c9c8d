// The backends, their traits, get_native and the make_ functions.
#pragma once

#include <sycl/backend/cuda.hpp>
#include <sycl/detail/opencl_traits.hpp>
#include <sycl/interop.hpp>
#include <sycl/khr/split_headers/version.hpp>
