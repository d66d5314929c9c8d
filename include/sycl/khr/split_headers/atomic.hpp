// atomic_ref, atomic_fence, and the deprecated atomic.
#pragma once

#include <sycl/atomic.hpp>
#include <sycl/atomic_ref.hpp>
#include <sycl/khr/split_headers/version.hpp>
