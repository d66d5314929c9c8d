// The group functions and algorithms, with the joint ones.
#pragma once

#include <sycl/group_algorithms.hpp>
#include <sycl/joint_algorithms.hpp>
#include <sycl/khr/split_headers/version.hpp>
