// The relational functions.
#pragma once

#include <sycl/builtins/relational.hpp>
#include <sycl/khr/split_headers/version.hpp>
