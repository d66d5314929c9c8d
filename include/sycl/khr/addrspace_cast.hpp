// Casts into an address space, with and without a check.
#pragma once

#include <sycl/multi_ptr.hpp>

#define SYCL_KHR_STATIC_ADDRSPACE_CAST 1
#define SYCL_KHR_DYNAMIC_ADDRSPACE_CAST 1

namespace sycl::khr {

template <access::address_space Space, typename ElementType>
multi_ptr<ElementType, Space, access::decorated::no>
static_addrspace_cast(ElementType *ptr) noexcept {
  return multi_ptr<ElementType, Space, access::decorated::no>(ptr);
}

template <access::address_space Space, typename ElementType, access::decorated DecorateAddress>
multi_ptr<ElementType, Space, DecorateAddress>
static_addrspace_cast(generic_ptr<ElementType, DecorateAddress> ptr) noexcept {
  return multi_ptr<ElementType, Space, DecorateAddress>(ptr.get());
}

template <access::address_space Space, typename ElementType>
multi_ptr<ElementType, Space, access::decorated::no>
dynamic_addrspace_cast(ElementType *ptr) noexcept {
  return address_space_cast<Space, access::decorated::no>(ptr);
}

template <access::address_space Space, typename ElementType, access::decorated DecorateAddress>
multi_ptr<ElementType, Space, DecorateAddress>
dynamic_addrspace_cast(generic_ptr<ElementType, DecorateAddress> ptr) noexcept {
  return address_space_cast<Space, DecorateAddress>(ptr.get());
}

} // namespace sycl::khr
