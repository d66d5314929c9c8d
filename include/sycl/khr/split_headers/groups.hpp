// Work-groups, sub-groups, their barrier and device_event.
#pragma once

#include <sycl/group.hpp>
#include <sycl/khr/split_headers/version.hpp>
