// SYCL 1.2.1's header and namespace.
#pragma once

#include <sycl/sycl.hpp>

// Programs of that time count on these.
#include <iostream>
#include <mutex>

// An alias, not a using-directive, so that `using namespace cl;` leaves `sycl::` unambiguous.
namespace cl {
namespace sycl = ::sycl;
} // namespace cl
