// The deprecated sycl::byte.
#pragma once

#include <sycl/aliases.hpp>
#include <sycl/khr/split_headers/version.hpp>
