// All of SYCL 2020, with the extensions that Spoke has.
#pragma once

#include <sycl/aliases.hpp>
#include <sycl/aspect.hpp>
#include <sycl/backend.hpp>
#include <sycl/bit_cast.hpp>
#include <sycl/exception.hpp>
#include <sycl/functional.hpp>
#include <sycl/half.hpp>
#include <sycl/property_list.hpp>
#include <sycl/span.hpp>
#include <sycl/version.hpp>
