// The list of properties.
#pragma once

#include <sycl/khr/split_headers/version.hpp>
#include <sycl/property_list.hpp>
