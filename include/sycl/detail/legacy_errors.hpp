// SYCL 1.2.1's exception classes. Only <CL/sycl.hpp> puts their names in namespace sycl, where
// runtime_error would clash with the standard library's in programs that use both namespaces.
#pragma once

#include <sycl/exception.hpp>

namespace sycl::detail::legacy_errors {

#define SPOKE_LEGACY_ERROR(name, base)                                                             \
  class SPOKE_API name : public base {                                                             \
  public:                                                                                          \
    using base::base;                                                                              \
  };
SPOKE_LEGACY_ERROR(runtime_error, exception)
SPOKE_LEGACY_ERROR(kernel_error, runtime_error)
SPOKE_LEGACY_ERROR(accessor_error, runtime_error)
SPOKE_LEGACY_ERROR(nd_range_error, runtime_error)
SPOKE_LEGACY_ERROR(event_error, runtime_error)
SPOKE_LEGACY_ERROR(invalid_parameter_error, runtime_error)
SPOKE_LEGACY_ERROR(device_error, exception)
SPOKE_LEGACY_ERROR(compile_program_error, device_error)
SPOKE_LEGACY_ERROR(link_program_error, device_error)
SPOKE_LEGACY_ERROR(invalid_object_error, device_error)
SPOKE_LEGACY_ERROR(memory_allocation_error, device_error)
SPOKE_LEGACY_ERROR(platform_error, device_error)
SPOKE_LEGACY_ERROR(profiling_error, device_error)
SPOKE_LEGACY_ERROR(feature_not_supported, device_error)
#undef SPOKE_LEGACY_ERROR

} // namespace sycl::detail::legacy_errors
