// What a kernel reads specialization constants from.
#pragma once

#include <sycl/khr/split_headers/version.hpp>
#include <sycl/specialization_constant.hpp>
