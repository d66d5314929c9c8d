// Maps work-items to grids, as spoke/cuda_abi.hpp lays down.
#include "common/sizes.hpp"
#include "cuda/objects.hpp"
#include "cuda/steps.hpp"

#include <spoke/cuda_abi.hpp>
#include <spoke/divide_up.hpp>

#include <algorithm>
#include <bit>
#include <cstring>

namespace spoke::cuda {
namespace {

constexpr std::uint64_t largest_grid[3] = {INT32_MAX, 65535, 65535};
/// A kernel has this much shared memory without asking for more.
constexpr std::uint64_t usual_shared_bytes = 48 * 1024;

struct mapping {
  CUfunction function;
  unsigned block[3];
  std::uint64_t blocks[3];

  std::uint64_t threads() const { return std::uint64_t{block[0]} * block[1] * block[2]; }
};

std::uint32_t word_at(const void *arguments, std::uint32_t offset) {
  std::uint32_t word = 0;
  std::memcpy(&word, static_cast<const std::byte *>(arguments) + offset, sizeof word);
  return word;
}

/// Changes a plain mapping to the best that the launch allows.
void choose_variant(mapping &map, const pi_kernel_t &kernel, const pi_device_t &device,
                    const pi_launch &launch) {
  const auto is_aligned = [&](std::uint32_t offset) {
    return word_at(launch.arguments, offset) % cuda_abi::alignment == 0;
  };
  const auto is_as_guessed = [&](const auto &guess) {
    return word_at(launch.arguments, guess.first) == guess.second;
  };
  if (!std::ranges::all_of(kernel.aligned_words, is_aligned)) return;
  if (kernel.aligned) map.function = kernel.aligned;
  if (kernel.square && std::ranges::all_of(kernel.square_strides, is_as_guessed))
    map.function = kernel.square;
  // Work-groups that are to run at the same time may wait for each other.
  if (map.threads() > kernel.most_coarse_threads || launch.flags & PI_LAUNCH_CONCURRENT) return;

  // Several items for each thread pay only when the GPU stays full, and rows end in few idle
  // threads.
  constexpr std::uint64_t items = cuda_abi::coarse_items;
  const auto &size = launch.geometry.global;
  const bool pays = size[0] * size[1] * size[2] >= items * device.resident_threads &&
                    (map.blocks[0] % items == 0 || map.blocks[0] >= 8 * items);
  if (device.forced_coarsening.value_or(pays)) {
    map.function = kernel.coarse;
    map.blocks[0] = divide_up(map.blocks[0], items);
  }
}

mapping map_range(const pi_kernel_t &kernel, const std::uint64_t (&size)[3]) {
  mapping map{.function = kernel.plain, .block = {}, .blocks = {}};
  std::uint64_t threads = std::bit_floor(std::min(256U, kernel.most_threads));
  // Neighbouring rows in one block share what a stencil reads.
  const std::uint64_t longest[3] = {size[1] * size[2] >= 4 ? 64 : threads, threads, 64};
  for (const int axis : {0, 1, 2}) {
    map.block[axis] = std::bit_ceil(std::min({size[axis], longest[axis], threads}));
    threads /= map.block[axis];
    map.blocks[axis] = divide_up(size[axis], map.block[axis]);
  }
  return map;
}

/// Each axis counts for at most 2^16, so that the product cannot wrap.
std::uint64_t threads_of(const pi_geometry &geometry) {
  std::uint64_t threads = 1;
  for (const std::uint64_t local : geometry.local)
    threads *= std::clamp<std::uint64_t>(local, 1, 1 << 16);
  return threads;
}

mapping map_groups(const pi_kernel_t &kernel, const pi_geometry &geometry) {
  mapping map{.function = kernel.plain, .block = {1, 1, 1}, .blocks = {}};
  for (const int axis : {0, 1, 2}) {
    const std::uint64_t local = std::max<std::uint64_t>(geometry.local[axis], 1);
    map.blocks[axis] = geometry.global[axis] / local;
    if (map.blocks[axis] > INT32_MAX)
      throw error(PI_ERROR_LAUNCH_SHAPE, "a dimension can have at most 2^31 - 1 work-groups");
    map.block[axis] = local;
  }
  return map;
}

/// Kokkos 4.6 reduces in its largest work-groups, and reads up to 16 items' shares past the end of
/// their local memory. It drops those values, but the GPU may fault. So a large block gets that
/// much more, where this costs no room for other blocks.
std::uint64_t shared_bytes_for(const pi_kernel_t &kernel, const pi_device_t &device,
                               const mapping &map, std::uint64_t asked) {
  constexpr std::uint64_t large_block = 512, spare_shares = 16, reserved_for_each_block = 1024;
  const std::uint64_t threads = map.threads();
  if (threads < large_block) return asked;
  const std::uint64_t padded = asked + spare_shares * (asked / threads);
  const std::uint64_t blocks = device.resident_threads / device.info.compute_units / threads;
  const bool is_free = blocks * (padded + kernel.static_shared_bytes + reserved_for_each_block) <=
                       device.info.local_memory_bytes;
  return is_free ? padded : asked;
}

void allow_shared_memory(pi_kernel_t &kernel, const pi_device_t &device, std::uint64_t bytes) {
  if (bytes + kernel.static_shared_bytes <= usual_shared_bytes) return;
  const std::uint64_t most = device.info.local_memory_bytes - kernel.static_shared_bytes;
  if (bytes > most)
    throw error(PI_ERROR_OUT_OF_MEMORY, "the kernel needs " + std::to_string(bytes) +
                                            " bytes of local memory, and can have " +
                                            std::to_string(most));
  if (kernel.has_large_shared_memory) return;
  for (const CUfunction function : {kernel.plain, kernel.aligned, kernel.square, kernel.coarse})
    if (function)
      driver::set_function_attribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                     most);
  kernel.has_large_shared_memory = true;
}

grid_step::manner manner_of(const pi_kernel_t &kernel, const pi_device_t &device,
                            const pi_launch &launch) {
  // A cooperative launch needs the room of the kernel before it, so it does not overlap that.
  if (launch.flags & PI_LAUNCH_CONCURRENT && device.has_cooperative_launch)
    return grid_step::manner::cooperative;
  // Code may take its arguments for constants, and load them before it waits for their writer.
  return kernel.waits_for_predecessor && kernel.argument_bytes <= cuda_abi::most_direct_bytes
             ? grid_step::manner::overlapping
             : grid_step::manner::ordinary;
}

} // namespace

void kernel_get_concurrent_groups(pi_kernel kernel, uint64_t group_size, uint64_t local_bytes,
                                  uint64_t *count) {
  const pi_device_t &device = *kernel->home->device;
  *count = 0;
  if (local_bytes > device.info.local_memory_bytes - kernel->static_shared_bytes) return;
  if (group_size > device.info.max_work_group_size) return;
  kernel = &form_for_group(*kernel, group_size);
  const context_guard current(kernel->home->handle());
  allow_shared_memory(*kernel, device, local_bytes);
  // The launch's arguments choose among the variants, so the answer must hold for each.
  int fewest = INT32_MAX;
  for (const CUfunction function : {kernel->plain, kernel->aligned, kernel->square}) {
    if (!function) continue;
    int blocks = 0;
    driver::get_occupancy(&blocks, function, static_cast<int>(group_size), local_bytes);
    fewest = std::min(fewest, blocks);
  }
  *count = device.has_cooperative_launch ? std::uint64_t{device.info.compute_units} * fewest
                                         : std::min(fewest, 1);
}

void add_launch(step_sink &steps, pi_kernel kernel, const pi_launch &launch) {
  plugin::check_sizes(launch);
  const pi_device_t &device = *steps.home.device;
  if (kernel->kind == PI_KERNEL_ND_RANGE)
    kernel = &form_for_group(*kernel, threads_of(launch.geometry));
  mapping map = kernel->kind == PI_KERNEL_RANGE ? map_range(*kernel, launch.geometry.global)
                                                : map_groups(*kernel, launch.geometry);
  cuda_abi::geometry shape{};
  std::ranges::copy(launch.geometry.global, shape.global);
  std::ranges::copy(launch.geometry.offset, shape.offset);
  std::ranges::copy(map.blocks, shape.groups);
  choose_variant(map, *kernel, device, launch);
  const std::uint64_t shared_bytes = shared_bytes_for(*kernel, device, map, launch.local_bytes);
  allow_shared_memory(*kernel, device, shared_bytes);

  void *parameters[] = {const_cast<void *>(launch.arguments), &shape};
  CUdeviceptr stored_arguments = 0;
  if (kernel->argument_bytes > cuda_abi::most_direct_bytes) {
    stored_arguments = steps.argument_memory(kernel->argument_bytes);
    add_store(steps, stored_arguments, launch.arguments, kernel->argument_bytes);
    parameters[0] = &stored_arguments;
  }

  grid_step step{map.function,
                 {},
                 {map.block[0], map.block[1], map.block[2]},
                 static_cast<unsigned>(shared_bytes),
                 parameters,
                 manner_of(*kernel, device, launch)};
  std::uint64_t (&first)[3] = shape.first_block;
  for (first[2] = 0; first[2] < map.blocks[2]; first[2] += largest_grid[2])
    for (first[1] = 0; first[1] < map.blocks[1]; first[1] += largest_grid[1])
      for (first[0] = 0; first[0] < map.blocks[0]; first[0] += largest_grid[0]) {
        for (const int axis : {0, 1, 2})
          step.grid[axis] = std::min(map.blocks[axis] - first[axis], largest_grid[axis]);
        steps.add(step);
      }
}

} // namespace spoke::cuda
