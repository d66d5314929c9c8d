// h_item and private_memory.
#pragma once

#include <sycl/h_item.hpp>
#include <sycl/khr/split_headers/version.hpp>
