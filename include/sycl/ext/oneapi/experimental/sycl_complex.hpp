// The older path of the complex extension.
#pragma once

#include <sycl/ext/oneapi/experimental/complex/complex.hpp>
