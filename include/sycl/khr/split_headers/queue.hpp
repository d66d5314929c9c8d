// The queue, its descriptors and its properties.
#pragma once

#include <sycl/khr/split_headers/version.hpp>
#include <sycl/queue.hpp>
