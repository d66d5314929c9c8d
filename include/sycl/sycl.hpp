// All of SYCL 2020, with the extensions that Spoke has.
#pragma once

#include <sycl/aspect.hpp>
#include <sycl/backend.hpp>
#include <sycl/exception.hpp>
#include <sycl/property_list.hpp>
#include <sycl/version.hpp>
