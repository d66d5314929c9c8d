// All the built-in functions.
#pragma once

#include <sycl/builtins.hpp>
#include <sycl/khr/split_headers/version.hpp>
