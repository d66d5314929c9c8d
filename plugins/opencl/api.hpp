// OpenCL's calls with exceptions, owners and typed queries.
#pragma once

#include "common/entry.hpp"

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <CL/cl_ext.h>

#include <memory>
#include <vector>

namespace spoke::opencl {

using plugin::error;

void check(cl_int result, const char *what);

#define SPOKE_CL(function, ...) spoke::opencl::check(function(__VA_ARGS__), #function)

/// Calls a function that returns a handle, and whose last parameter is its status.
#define SPOKE_CL_MAKE(function, ...)                                                               \
  [&] {                                                                                            \
    cl_int status = CL_SUCCESS;                                                                    \
    const auto made = function(__VA_ARGS__, &status);                                              \
    spoke::opencl::check(status, #function);                                                       \
    return spoke::opencl::owned<std::remove_const_t<decltype(made)>>(made);                        \
  }()

struct releaser {
  void operator()(cl_context handle) const { clReleaseContext(handle); }
  void operator()(cl_command_queue handle) const { clReleaseCommandQueue(handle); }
  void operator()(cl_program handle) const { clReleaseProgram(handle); }
  void operator()(cl_kernel handle) const { clReleaseKernel(handle); }
  void operator()(cl_event handle) const { clReleaseEvent(handle); }
  void operator()(cl_mem handle) const { clReleaseMemObject(handle); }
  void operator()(cl_sampler handle) const { clReleaseSampler(handle); }
};

template <typename Handle> using owned = std::unique_ptr<std::remove_pointer_t<Handle>, releaser>;

/// A property of fixed size, from one of the clGet*Info functions.
template <typename T, typename Query, typename... Keys> T value_of(Query query, Keys... keys) {
  T value{};
  check(query(keys..., sizeof(T), static_cast<void *>(&value), nullptr), "a query");
  return value;
}

/// Zero for a property that the driver's version does not know.
template <typename T> T optional_value(cl_device_id device, cl_device_info key) {
  T value{};
  return clGetDeviceInfo(device, key, sizeof(T), static_cast<void *>(&value), nullptr) == CL_SUCCESS
             ? value
             : T{};
}

template <typename T, typename Query, typename... Keys>
std::vector<T> list_of(Query query, Keys... keys) {
  std::size_t bytes = 0;
  check(query(keys..., 0, nullptr, &bytes), "a query");
  std::vector<T> values(bytes / sizeof(T));
  if (bytes) check(query(keys..., bytes, static_cast<void *>(values.data()), nullptr), "a query");
  return values;
}

template <typename Query, typename... Keys> std::string text_of(Query query, Keys... keys) {
  std::vector<char> letters = list_of<char>(query, keys...);
  letters.push_back(0);
  return letters.data();
}

/// Whether a name is among those that spaces separate.
inline bool lists(const std::string &names, const std::string &name) {
  return (" " + names + " ").find(" " + name + " ") != std::string::npos;
}

} // namespace spoke::opencl
