// The type traits.
#pragma once

#include <sycl/aspect.hpp>
#include <sycl/device_copyable.hpp>
#include <sycl/functional.hpp>
#include <sycl/group.hpp>
#include <sycl/khr/split_headers/version.hpp>
#include <sycl/multi_ptr.hpp>
#include <sycl/property_list.hpp>
