// The internals of DPC++ that code from SYCLomatic calls under `__SPIR__`, for a shuffle among
// those lanes that come to it.
#pragma once

#include <sycl/group_algorithms.hpp>
#include <sycl/khr/work_item_queries.hpp>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
namespace __spv {
struct Scope {
  enum Flag : unsigned { Subgroup = 3 };
};
} // namespace __spv

template <typename T> T __spirv_GroupNonUniformShuffle(__spv::Scope::Flag, T x, unsigned lane) {
  return sycl::select_from_group(sycl::khr::this_sub_group(), x, lane);
}
template <typename T> T __spirv_GroupNonUniformShuffleUp(__spv::Scope::Flag, T x, unsigned delta) {
  return sycl::shift_group_right(sycl::khr::this_sub_group(), x, delta);
}
template <typename T>
T __spirv_GroupNonUniformShuffleDown(__spv::Scope::Flag, T x, unsigned delta) {
  return sycl::shift_group_left(sycl::khr::this_sub_group(), x, delta);
}
template <typename T> T __spirv_GroupNonUniformShuffleXor(__spv::Scope::Flag, T x, unsigned mask) {
  return sycl::permute_group_by_xor(sycl::khr::this_sub_group(), x, mask);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
