// The OpenCL backend's own functions. A program that includes this links with -lOpenCL.
#pragma once

#include <sycl/detail/opencl_traits.hpp>

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#include <CL/cl.h>

#include <algorithm>

namespace sycl::opencl {

inline bool has_extension(const platform &syclPlatform, const std::string &extension) {
  const std::vector<std::string> names = syclPlatform.get_info<info::platform::extensions>();
  return std::find(names.begin(), names.end(), extension) != names.end();
}

inline bool has_extension(const device &syclDevice, const std::string &extension) {
  const std::vector<std::string> names = syclDevice.get_info<info::device::extensions>();
  return std::find(names.begin(), names.end(), extension) != names.end();
}

inline ::cl_int get_error_code(const exception &error) {
  return static_cast<::cl_int>(detail::native_error_code(error));
}

#define SPOKE_REFERENCE_COUNT(type, query, parameter)                                              \
  inline ::cl_uint get_reference_count(type object) {                                              \
    ::cl_uint count = 0;                                                                           \
    if (query(object, parameter, sizeof count, &count, nullptr) != CL_SUCCESS)                     \
      detail::throw_error(errc::invalid, #query " refused the object");                            \
    return count;                                                                                  \
  }
SPOKE_REFERENCE_COUNT(cl_device_id, clGetDeviceInfo, CL_DEVICE_REFERENCE_COUNT)
SPOKE_REFERENCE_COUNT(cl_context, clGetContextInfo, CL_CONTEXT_REFERENCE_COUNT)
SPOKE_REFERENCE_COUNT(cl_command_queue, clGetCommandQueueInfo, CL_QUEUE_REFERENCE_COUNT)
SPOKE_REFERENCE_COUNT(cl_mem, clGetMemObjectInfo, CL_MEM_REFERENCE_COUNT)
SPOKE_REFERENCE_COUNT(cl_program, clGetProgramInfo, CL_PROGRAM_REFERENCE_COUNT)
SPOKE_REFERENCE_COUNT(cl_kernel, clGetKernelInfo, CL_KERNEL_REFERENCE_COUNT)
SPOKE_REFERENCE_COUNT(cl_event, clGetEventInfo, CL_EVENT_REFERENCE_COUNT)
#undef SPOKE_REFERENCE_COUNT

template <bundle_state State>
kernel_bundle<State> create_bundle(const context &ctxt, const std::vector<device> &devs,
                                   const std::vector<cl_program> &clPrograms) {
  return detail::from_impl<kernel_bundle<State>>(detail::bundle_from_native_programs(
      backend::opencl, detail::to_handles(clPrograms), ctxt, devs, State));
}

inline kernel_bundle<bundle_state::executable>
create_bundle(const context &ctxt, const std::vector<device> &devs,
              const std::vector<cl_kernel> &clKernels) {
  return detail::from_impl<kernel_bundle<bundle_state::executable>>(
      detail::bundle_from_native_kernels(backend::opencl, detail::to_handles(clKernels), ctxt,
                                         devs));
}

} // namespace sycl::opencl
