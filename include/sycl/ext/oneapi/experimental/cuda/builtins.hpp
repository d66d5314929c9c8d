// The load of data that no work-item writes while the kernel runs.
#pragma once

#include <sycl/detail/value_traits.hpp>

#define SYCL_EXT_ONEAPI_CUDA_TEX_CACHE_READ 1

namespace sycl::ext::oneapi::experimental::cuda {

/// An ordinary load on every backend. Programs define a macro of this name for other targets, which
/// the parentheses keep away.
template <typename T> SPOKE_INLINE T(ldg)(const T *ptr) { return *ptr; }

} // namespace sycl::ext::oneapi::experimental::cuda
