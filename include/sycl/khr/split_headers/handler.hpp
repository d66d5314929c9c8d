// The command group handler.
#pragma once

#include <sycl/h_item.hpp> // defines what parallel_for_work_group calls
#include <sycl/handler.hpp>
#include <sycl/khr/split_headers/version.hpp>
