// Kernels, their bundles and specialization_id.
#pragma once

#include <sycl/kernel_bundle.hpp>
#include <sycl/khr/split_headers/version.hpp>
