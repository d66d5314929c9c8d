// The context and its descriptors.
#pragma once

#include <sycl/context.hpp>
#include <sycl/khr/split_headers/version.hpp>
