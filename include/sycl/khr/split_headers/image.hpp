// Images, their samplers and their accessors.
#pragma once

#include <sycl/image.hpp>
#include <sycl/image_accessor.hpp>
#include <sycl/khr/split_headers/version.hpp>
