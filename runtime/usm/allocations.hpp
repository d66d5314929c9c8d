// What a pointer points into.
#pragma once

#include <runtime/platform/context_impl.hpp>

namespace sycl::detail {

/// Of the context's own allocations, and of those that its driver knows.
pi_memory_kind kind_of(context_impl &context, const void *address);

} // namespace sycl::detail
