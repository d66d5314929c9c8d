// SYCL 1.2.1's header and namespace.
#pragma once

#include <sycl/detail/legacy_errors.hpp>
#include <sycl/sycl.hpp>

namespace sycl {

using namespace detail::legacy_errors;

template <typename T, typename Allocator = std::allocator<T>>
using vector_class = std::vector<T, Allocator>;
template <typename Signature> using function_class = std::function<Signature>;
template <typename T> using shared_ptr_class = std::shared_ptr<T>;
template <typename T> using unique_ptr_class = std::unique_ptr<T>;
template <typename T> using weak_ptr_class = std::weak_ptr<T>;
template <typename T> using hash_class = std::hash<T>;
using string_class = std::string;
using mutex_class = std::mutex;
using exception_ptr_class = std::exception_ptr;

} // namespace sycl

// An alias, not a using-directive, so that `using namespace cl;` leaves `sycl::` unambiguous.
namespace cl {
namespace sycl = ::sycl;
} // namespace cl
