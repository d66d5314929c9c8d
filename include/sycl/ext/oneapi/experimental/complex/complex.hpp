// Complex numbers of half, float and double, alone or in an marray.
#pragma once

#include <sycl/ext/oneapi/experimental/complex/math.hpp>
#include <sycl/ext/oneapi/experimental/complex/number.hpp>

// Programs define this themselves before they include this header, as DPC++ asks of them. No other
// header may define it.
#ifndef SYCL_EXT_ONEAPI_COMPLEX
#define SYCL_EXT_ONEAPI_COMPLEX 1
#endif
