// The CUDA backend's native types. They are declared as cuda.h declares them, so no toolkit is
// needed, and that header may come before or after this one.
#pragma once

#include <sycl/detail/ur.hpp>
#include <sycl/interop.hpp>
#include <sycl/interop_handle.hpp>
#include <sycl/queue.hpp>

using CUdevice = int;
using CUdeviceptr = unsigned long long;
using CUcontext = struct CUctx_st *;
using CUstream = struct CUstream_st *;
using CUevent = struct CUevent_st *;
using CUgraph = struct CUgraph_st *;

namespace sycl {
namespace cuda {

/// A context's native contexts, one for each device. Programs that expect a single one get the
/// first.
struct native_contexts : std::vector<CUcontext> {
  operator CUcontext() const { return front(); }
};

} // namespace cuda

namespace detail {

template <typename SyclType> struct cuda_native;
template <> struct cuda_native<device> : native_types<CUdevice> {};
#ifdef SYCL_EXT_ONEAPI_BACKEND_CUDA_EXPERIMENTAL
// Programs written for DPC++ define this to get the plain vector.
template <> struct cuda_native<context> : native_types<CUcontext, std::vector<CUcontext>> {};
#else
template <> struct cuda_native<context> : native_types<CUcontext, cuda::native_contexts> {};
#endif
template <> struct cuda_native<queue> : native_types<CUstream> {};
template <> struct cuda_native<event> : native_types<CUevent> {};
template <typename T, int Dimensions, typename AllocatorT>
struct cuda_native<buffer<T, Dimensions, AllocatorT>> : native_types<void *> {};

template <> struct cuda_native<executable_graph> : native_types<CUgraph> {};
template <> struct native_graph<backend::cuda> {
  using type = CUgraph;
};

template <> struct lent<backend::cuda, context> {
  using type = cuda::native_contexts;
};
template <typename T, int Dimensions, typename AllocatorT>
struct lent<backend::cuda, buffer<T, Dimensions, AllocatorT>> {
#ifdef SYCL_EXT_ONEAPI_BACKEND_CUDA_EXPERIMENTAL
  using type = T *;
#else
  using type = native_address;
#endif
};

template <> struct native_converter<cuda::native_contexts> {
  /// A template, so that only a file that calls it pays for the vector.
  template <typename Vector = std::vector<CUcontext>>
  static cuda::native_contexts from_handles(list_view<native_handle> handles) {
    return {native_converter<Vector>::from_handles(handles)};
  }
};

} // namespace detail

template <> class backend_traits<backend::cuda> {
public:
  template <typename T> using input_type = typename detail::cuda_native<T>::input;
  template <typename T> using return_type = typename detail::cuda_native<T>::result;
};

namespace cuda {

/// False for the event of a host task, and for one that was default constructed.
inline bool has_native_event(const event &syclEvent) {
  return get_native<backend::cuda>(syclEvent);
}

} // namespace cuda
} // namespace sycl
