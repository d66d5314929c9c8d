// The backends, and the traits by which each names its native types.
#pragma once

#include <sycl/detail/config.hpp>

#include <iosfwd>

#define SYCL_BACKEND_HOST 1
// An installation that lacks a plugin says so through spoke++, its CMake package and pkg-config.
#ifndef SPOKE_WITHOUT_CUDA
#define SYCL_BACKEND_CUDA 1
#define SYCL_EXT_ONEAPI_BACKEND_CUDA 1
#endif
#ifndef SPOKE_WITHOUT_OPENCL
#define SYCL_BACKEND_OPENCL 1
#endif

namespace sycl {

/// The first three have the values of pi_backend. No device is of Level Zero or HIP, but programs
/// compare with them.
enum class backend : int {
  host,
  cuda,
  opencl,
  ext_oneapi_level_zero,
  ext_oneapi_hip,
  ext_oneapi_cuda = cuda
};

/// Writes the enumerator's name, and for CUDA "ext_oneapi_cuda", which programs for DPC++ look for.
SPOKE_API std::ostream &operator<<(std::ostream &out, backend which);

/// Specialised in <sycl/backend/cuda.hpp> and <sycl/backend/opencl.hpp>.
template <backend Backend> class backend_traits;

template <backend Backend, typename SyclType>
using backend_input_t = typename backend_traits<Backend>::template input_type<SyclType>;

template <backend Backend, typename SyclType>
using backend_return_t = typename backend_traits<Backend>::template return_type<SyclType>;

} // namespace sycl
