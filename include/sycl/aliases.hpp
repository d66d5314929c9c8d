// The names of scalar, vec and marray types.
#pragma once

#include <sycl/detail/config.hpp>
#include <sycl/detail/value_traits.hpp>

#include <cstdint>

/// Calls `row(name, type)` for each element type that OpenCL C has.
#define SPOKE_OPENCL_ELEMENT_TYPES(row)                                                            \
  row(char, std::int8_t) row(uchar, std::uint8_t) row(short, std::int16_t)                         \
      row(ushort, std::uint16_t) row(int, std::int32_t) row(uint, std::uint32_t)                   \
          row(long, std::int64_t) row(ulong, std::uint64_t) row(half, half) row(float, float)      \
              row(double, double)

#define SPOKE_SIZED_ALIASES(name, container, type)                                                 \
  using name##2 = container<type, 2>;                                                              \
  using name##3 = container<type, 3>;                                                              \
  using name##4 = container<type, 4>;                                                              \
  using name##8 = container<type, 8>;                                                              \
  using name##16 = container<type, 16>;

namespace sycl {

using byte SPOKE_DEPRECATED("use std::byte") = std::uint8_t;

#define SPOKE_ALIASES(name, type)                                                                  \
  SPOKE_SIZED_ALIASES(name, vec, type) SPOKE_SIZED_ALIASES(m##name, marray, type)
SPOKE_OPENCL_ELEMENT_TYPES(SPOKE_ALIASES)
#undef SPOKE_ALIASES
SPOKE_SIZED_ALIASES(mbool, marray, bool)

namespace opencl {
using cl_bool = bool;
#define SPOKE_ALIASES(name, type) using cl_##name = type;
SPOKE_OPENCL_ELEMENT_TYPES(SPOKE_ALIASES)
#undef SPOKE_ALIASES
} // namespace opencl

// SYCL 1.2.1's names.
using schar = signed char;
using uchar = unsigned char;
using ushort = unsigned short;
using uint = unsigned int;
using ulong = unsigned long;
using longlong = long long;
using ulonglong = unsigned long long;
SPOKE_SIZED_ALIASES(schar, vec, schar)
SPOKE_SIZED_ALIASES(longlong, vec, longlong)
SPOKE_SIZED_ALIASES(ulonglong, vec, ulonglong)

using opencl::cl_bool;
#define SPOKE_ALIASES(name, type)                                                                  \
  using opencl::cl_##name;                                                                         \
  SPOKE_SIZED_ALIASES(cl_##name, vec, type)
SPOKE_OPENCL_ELEMENT_TYPES(SPOKE_ALIASES)
#undef SPOKE_ALIASES

} // namespace sycl

#undef SPOKE_SIZED_ALIASES
#undef SPOKE_OPENCL_ELEMENT_TYPES
