// The OpenCL backend's native types, named as CL/cl.h names them so that it is not needed.
#pragma once

#include <sycl/interop.hpp>
#include <sycl/interop_handle.hpp>
#include <sycl/queue.hpp>

using cl_platform_id = struct _cl_platform_id *;
using cl_device_id = struct _cl_device_id *;
using cl_context = struct _cl_context *;
using cl_command_queue = struct _cl_command_queue *;
using cl_mem = struct _cl_mem *;
using cl_program = struct _cl_program *;
using cl_kernel = struct _cl_kernel *;
using cl_event = struct _cl_event *;

namespace sycl {
namespace detail {

template <typename SyclType> struct opencl_native;
template <> struct opencl_native<platform> : native_types<cl_platform_id> {};
template <> struct opencl_native<device> : native_types<cl_device_id> {};
template <> struct opencl_native<context> : native_types<cl_context> {};
template <> struct opencl_native<queue> : native_types<cl_command_queue> {};
template <> struct opencl_native<kernel> : native_types<cl_kernel> {};
template <> struct opencl_native<event> : native_types<std::vector<cl_event>> {};
template <typename T, int Dimensions, typename AllocatorT>
struct opencl_native<buffer<T, Dimensions, AllocatorT>>
    : native_types<cl_mem, std::vector<cl_mem>> {};
template <bundle_state State>
struct opencl_native<kernel_bundle<State>> : native_types<cl_program, std::vector<cl_program>> {};

} // namespace detail

template <> class backend_traits<backend::opencl> {
public:
  template <typename T> using input_type = typename detail::opencl_native<T>::input;
  template <typename T> using return_type = typename detail::opencl_native<T>::result;
};

} // namespace sycl
