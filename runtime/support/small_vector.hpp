// A vector whose first few elements need no allocation.
#pragma once

#include <boost/container/small_vector.hpp>

namespace sycl::detail {

template <typename T, std::size_t N> using small_vector = boost::container::small_vector<T, N>;

} // namespace sycl::detail
