// The two internals of DPC++ that oneMath's cuSOLVER and cuSPARSE backends use.
#pragma once

#include <sycl/context.hpp>

/// Nothing of ours has this type. It serves as the key of a map.
using ur_context_handle_t = struct ur_context_handle_t_ *;

namespace sycl::detail::pi {

/// Calls `deleter(data)` when the context ends, while its native context still exists. A platform's
/// default context never ends.
SPOKE_API void contextSetExtendedDeleter(const context &owner, void (*deleter)(void *), void *data);

} // namespace sycl::detail::pi
