// Where SYCL 1.2.1 programs look for the CUDA backend's types.
#pragma once

#include <CL/sycl.hpp>
#include <sycl/backend/cuda.hpp>
