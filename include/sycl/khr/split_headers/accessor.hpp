// Accessors, their tags and no_init.
#pragma once

#include <sycl/accessor.hpp>
#include <sycl/accessor_tags.hpp>
#include <sycl/host_accessor.hpp>
#include <sycl/khr/split_headers/version.hpp>
#include <sycl/local_accessor.hpp>
