// Chooses among the kernels that spoke++ adds to the source for GPUs.
#include "opencl/objects.hpp"

#include <spoke/divide_up.hpp>
#include <spoke/opencl_abi.hpp>

#include <ranges>

namespace spoke::opencl {
namespace {

constexpr std::size_t items = gpu_abi::coarse_items;

/// Nothing if the launch cannot be folded, or would be slower for it.
std::optional<grid> fold(grid shape, unsigned axis, const variant &folded,
                         const pi_kernel_t &kernel, const pi_geometry &geometry) {
  // OpenCL does not say how many threads a compute unit holds. NVIDIA's and AMD's hold about this.
  constexpr std::size_t resident_threads = 2048;
  const pi_device_t &device = *kernel.built_for;
  bool pays = shape.global[0] * shape.global[1] * shape.global[2] >=
              items * resident_threads * device.info.compute_units;
  if (kernel.kind == PI_KERNEL_RANGE) {
    shape = cover_range(folded, device, geometry,
                        axis == 0 ? opencl_abi::folded_width(kernel.dimensions) : 0);
    if (shape.local[0] > device.info.max_work_item_sizes[0]) return std::nullopt;
    const std::size_t groups = shape.global[axis] / shape.local[axis];
    pays &= plugin::folds_evenly(groups);
    shape.global[axis] = divide_up(groups, items) * shape.local[axis];
  } else if (folded.needs.can_fold(shape.local)) {
    shape.global[axis] /= items, shape.local[axis] /= items;
  } else {
    return std::nullopt;
  }
  return device.forced_coarsening.value_or(pays) ? std::optional(shape) : std::nullopt;
}

} // namespace

bool takes_variants(const pi_device_t &device) {
  return !device.lacks_addresses() &&
         (device.info.type == PI_DEVICE_GPU || device.forced_coarsening.has_value());
}

const variant *variant_for_launch(const pi_kernel_t &kernel, const pi_launch &launch, grid &shape) {
  for (const variant &each : kernel.variants | std::views::reverse) {
    const plugin::launch_needs &needs = each.needs;
    if (!needs.is_usual(launch) || !needs.has_aligned_rows(launch) ||
        !needs.has_square_tiles(launch))
      continue;
    const std::optional<unsigned> axis = needs.folded_axis();
    const std::optional<grid> own =
        axis ? fold(shape, *axis, each, kernel, launch.geometry) : shape;
    if (!own || own->local[0] * own->local[1] * own->local[2] > each.most_items) continue;
    shape = *own;
    return &each;
  }
  return nullptr;
}

} // namespace spoke::opencl
