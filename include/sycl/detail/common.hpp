// oneMath's cuSOLVER backend includes this internal header of DPC++.
#pragma once

#include <sycl/detail/ur.hpp>
