// Makes grids of a launch, as spoke/cuda_abi.hpp lays down.
#include "common/sizes.hpp"
#include "cuda/objects.hpp"
#include "cuda/steps.hpp"

#include <spoke/cuda_abi.hpp>

#include <algorithm>

namespace spoke::cuda {
namespace {

constexpr std::uint64_t largest_grid[3] = {INT32_MAX, 65535, 65535};
/// A kernel has this much shared memory without asking for more.
constexpr std::uint64_t usual_shared_bytes = 48 * 1024;

/// Each axis counts for at most 2^16, so that the product cannot wrap.
std::uint64_t threads_of(const pi_geometry &geometry) {
  std::uint64_t threads = 1;
  for (const std::uint64_t local : geometry.local)
    threads *= std::clamp<std::uint64_t>(local, 1, 1 << 16);
  return threads;
}

/// In their largest work-groups, Kokkos 4.6 reads up to 16 items' shares past the end of their
/// local memory, and ggml's softmax uses some 200 bytes there. Intel's GPUs round it up and let
/// them, and ours may fault. So a large block gets that much more, where this costs no room for
/// other blocks.
std::uint64_t shared_bytes_for(const pi_kernel_t &kernel, const pi_device_t &device,
                               std::uint64_t threads, std::uint64_t asked) {
  constexpr std::uint64_t large_block = 512, spare_shares = 16, least_spare = 256,
                          reserved_for_each_block = 1024;
  if (threads < large_block || asked == 0) return asked;
  const std::uint64_t padded = asked + std::max(spare_shares * (asked / threads), least_spare);
  const std::uint64_t blocks = device.resident_threads / device.info.compute_units / threads;
  const bool is_free =
      blocks * (padded + kernel.functions.static_shared_bytes + reserved_for_each_block) <=
      device.info.local_memory_bytes;
  return is_free ? padded : asked;
}

void allow_shared_memory(kernel_function &function, const pi_kernel_t &kernel,
                         std::uint64_t bytes) {
  const unsigned own_bytes = kernel.functions.static_shared_bytes;
  if (bytes + own_bytes <= usual_shared_bytes) return;
  const std::uint64_t most = kernel.home->device->info.local_memory_bytes - own_bytes;
  if (bytes > most)
    throw error(PI_ERROR_OUT_OF_MEMORY, "the kernel needs " + std::to_string(bytes) +
                                            " bytes of local memory, and can have " +
                                            std::to_string(most));
  if (function.has_large_shared_memory) return;
  driver::set_function_attribute(function.code().handle,
                                 CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, most);
  function.has_large_shared_memory = true;
}

grid_step::manner manner_of(const pi_kernel_t &kernel, const pi_device_t &device,
                            const pi_launch &launch) {
  // A cooperative launch needs the room of the kernel before it, so it does not overlap that.
  if (launch.flags & PI_LAUNCH_CONCURRENT && device.has_cooperative_launch)
    return grid_step::manner::cooperative;
  // Code may take its arguments for constants, and load them before it waits for their writer.
  return kernel.functions.waits_for_predecessor &&
                 kernel.argument_bytes <= cuda_abi::most_direct_bytes
             ? grid_step::manner::overlapping
             : grid_step::manner::ordinary;
}

void add_grids(step_sink &steps, pi_kernel_t &kernel, const pi_launch &launch, const mapping &map) {
  const pi_device_t &device = *steps.home.device;
  if (launch.variant)
    plugin::name_variant(launch, map.function->variant.empty() ? "plain" : map.function->variant);
  cuda_abi::launch_facts facts{};
  std::ranges::transform(kernel.functions.divisors, facts.reciprocals,
                         [&](const divisor &by) { return by.reciprocal_in(launch.arguments); });
  cuda_abi::geometry &shape = facts.shape;
  std::ranges::copy(launch.geometry.global, shape.global);
  std::ranges::copy(launch.geometry.offset, shape.offset);
  for (const int axis : {0, 1, 2})
    shape.groups[axis] =
        kernel.kind == PI_KERNEL_RANGE || map.is_regrouped
            ? map.blocks[axis]
            : shape.global[axis] / std::max<std::uint64_t>(launch.geometry.local[axis], 1);
  const std::uint64_t shared_bytes =
      shared_bytes_for(kernel, device, threads_of(launch.geometry), launch.local_bytes);
  allow_shared_memory(*map.function, kernel, shared_bytes);

  void *parameters[] = {const_cast<void *>(launch.arguments), &facts};
  CUdeviceptr stored_arguments = 0;
  if (kernel.argument_bytes > cuda_abi::most_direct_bytes) {
    stored_arguments = steps.argument_memory(kernel.argument_bytes);
    add_store(steps, stored_arguments, launch.arguments, kernel.argument_bytes);
    parameters[0] = &stored_arguments;
  }

  grid_step step{
      map.function->code().handle,         {},         {map.block[0], map.block[1], map.block[2]},
      static_cast<unsigned>(shared_bytes), parameters, manner_of(kernel, device, launch)};
  std::uint64_t (&first)[3] = shape.first_block;
  for (first[2] = 0; first[2] < map.blocks[2]; first[2] += largest_grid[2])
    for (first[1] = 0; first[1] < map.blocks[1]; first[1] += largest_grid[1])
      for (first[0] = 0; first[0] < map.blocks[0]; first[0] += largest_grid[0]) {
        for (const int axis : {0, 1, 2})
          step.grid[axis] = std::min(map.blocks[axis] - first[axis], largest_grid[axis]);
        steps.add(step);
      }
}

} // namespace

void kernel_get_concurrent_groups(pi_kernel kernel, uint64_t group_size, uint64_t local_bytes,
                                  uint64_t *count) {
  const pi_device_t &device = *kernel->home->device;
  *count = 0;
  if (local_bytes > device.info.local_memory_bytes - kernel->functions.static_shared_bytes) return;
  if (group_size > device.info.max_work_group_size) return;
  kernel = &form_for_group(*kernel, group_size);
  const context_guard current(kernel->home->handle());
  // Such launches take no variant, whose answer might differ.
  kernel_function &plain = kernel->functions.plain();
  allow_shared_memory(plain, *kernel, local_bytes);
  int blocks = 0;
  driver::get_occupancy(&blocks, plain.code().handle, static_cast<int>(group_size), local_bytes);
  *count = device.has_cooperative_launch ? std::uint64_t{device.info.compute_units} * blocks
                                         : std::min(blocks, 1);
}

void add_launch(step_sink &steps, pi_kernel kernel, const pi_launch &launch) {
  plugin::check_sizes(launch);
  if (kernel->kind == PI_KERNEL_ND_RANGE)
    kernel = &form_for_group(*kernel, threads_of(launch.geometry));
  const auto add = [&](const mapping &map) { add_grids(steps, *kernel, launch, map); };
  kernel->timing.launch_one(kernel->functions.map(launch, kernel->kind, steps.home),
                            steps.own_stream(), std::cref(add));
}

} // namespace spoke::cuda
