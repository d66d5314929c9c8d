// What device::get_info can be asked, and the types of its answers.
#pragma once

#include <sycl/aspect.hpp>
#include <sycl/detail/descriptor.hpp>
#include <sycl/memory_model.hpp>
#include <sycl/range.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace sycl {

class device;
class kernel_id;
class platform;

namespace detail {

/// The sizes of the fastest `Dimensions` axes, where `axes[0]` varies fastest.
template <int Dimensions, typename Size> range<Dimensions> range_of_axes(const Size *axes) {
  if constexpr (Dimensions == 1)
    return range<1>(axes[0]);
  else if constexpr (Dimensions == 2)
    return range<2>(axes[1], axes[0]);
  else
    return range<3>(axes[2], axes[1], axes[0]);
}

SPOKE_API const std::uint64_t *max_work_item_axes(const device &dev) noexcept;

} // namespace detail

namespace info {

enum class device_type { cpu, gpu, accelerator, custom, automatic, host, all };

enum class partition_property {
  no_partition,
  partition_equally,
  partition_by_counts,
  partition_by_affinity_domain
};

enum class partition_affinity_domain {
  not_applicable,
  numa,
  L4_cache,
  L3_cache,
  L2_cache,
  L1_cache,
  next_partitionable
};

enum class local_mem_type { none, local, global };

enum class fp_config {
  denorm,
  inf_nan,
  round_to_nearest,
  round_to_zero,
  round_to_inf,
  fma,
  correctly_rounded_divide_sqrt,
  soft_float
};

enum class global_mem_cache_type { none, read_only, read_write };

enum class execution_capability { exec_kernel, exec_native_kernel };

namespace device {

#define SPOKE_DEVICE_INFO(name, type, ...) SPOKE_DESCRIPTOR(name, type, const sycl::device &)
#include <sycl/detail/device_info.def>

template <int Dimensions = 3> struct max_work_item_sizes {
  using return_type = range<Dimensions>;
  static return_type query(const sycl::device &dev) {
    return sycl::detail::range_of_axes<Dimensions>(sycl::detail::max_work_item_axes(dev));
  }
};

} // namespace device
} // namespace info
} // namespace sycl
