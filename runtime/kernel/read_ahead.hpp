// Loading a built kernel takes a CPU's OpenCL driver longer than many kernels run. A file's kernels
// mostly run in their order, so a worker readies those that follow one that has just been loaded.
#pragma once

#include <runtime/kernel/registry.hpp>
#include <runtime/platform/context_impl.hpp>

namespace sycl::detail {

/// The caller holds the lock of the kernel's object. Each kernel is read ahead at most once.
void read_ahead_of(const kernel_record &loaded, context_impl &context, const device_impl &device);

} // namespace sycl::detail
