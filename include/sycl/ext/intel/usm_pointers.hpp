// Pointers into the device's and the host's part of global memory. Our devices reach both alike.
#pragma once

#include <sycl/multi_ptr.hpp>

#define SYCL_EXT_INTEL_USM_ADDRESS_SPACES 2

namespace sycl {
namespace ext::intel {

#define SPOKE_POINTER_ALIASES(part)                                                                \
  template <typename T, access::decorated IsDecorated = access::decorated::legacy>                 \
  using part##_ptr =                                                                               \
      multi_ptr<T, access::address_space::ext_intel_global_##part##_space, IsDecorated>;           \
  template <typename T> using raw_##part##_ptr = part##_ptr<T, access::decorated::no>;             \
  template <typename T> using decorated_##part##_ptr = part##_ptr<T, access::decorated::yes>;
SPOKE_POINTER_ALIASES(device)
SPOKE_POINTER_ALIASES(host)
#undef SPOKE_POINTER_ALIASES

} // namespace ext::intel

// The names of the extension's first version.
using ext::intel::device_ptr;
using ext::intel::host_ptr;

} // namespace sycl
