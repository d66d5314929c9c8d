// SYCL's built-in functions, for scalars, vec, swizzles and marray, in kernels and on the host.
#pragma once

#include <sycl/builtins/common.hpp>
#include <sycl/builtins/geometric.hpp>
#include <sycl/builtins/integer.hpp>
#include <sycl/builtins/math.hpp>
#include <sycl/builtins/native.hpp>
#include <sycl/builtins/relational.hpp>
