// The assembler gives a kernel all the registers that it can use, which may leave no room for a
// large work-group. Libraries launch one all the same, and the kernel is then compiled again with
// fewer.
#include "cuda/objects.hpp"

#include <spoke/cuda_abi.hpp>

#include <algorithm>
#include <bit>

namespace spoke::cuda {
namespace {

/// A module of that kernel alone, since a file's others may take the driver minutes.
std::string ptx_of(const pi_kernel_t &kernel) {
  const std::string_view all = kernel.ptx;
  const std::size_t start = all.find(std::string(cuda_abi::kernel_heading) + kernel.symbol + '\n');
  if (start == std::string_view::npos) return "";
  return std::string(all.substr(0, all.find(cuda_abi::kernel_heading))) +
         std::string(all.substr(start, all.find(cuda_abi::kernel_heading, start + 1) - start));
}

std::unique_ptr<pi_kernel_t> compile_for(const pi_kernel_t &kernel, std::uint64_t threads) {
  const std::string ptx = ptx_of(kernel);
  if (ptx.empty()) return nullptr;
  // A power of two serves the sizes below it too, and divides the registers as the GPU grants them.
  const std::uint64_t registers =
      kernel.home->device->info.hardware.work_group_registers / std::bit_ceil(threads);
  const context_guard current(kernel.home->handle());
  std::unique_ptr<CUmod_st, void (*)(CUmodule)> module(
      load_module(*kernel.home->device, ptx.c_str(), has_lines(ptx.c_str()), registers),
      [](CUmodule unused) { driver::unload_module.unchecked(unused); });
  auto made =
      std::make_unique<pi_kernel_t>(static_cast<const kernel_source &>(kernel), module.get());
  made->own_module = module.release();
  return made->functions.most_threads >= threads ? std::move(made) : nullptr;
}

} // namespace

pi_kernel_t &form_for_group(pi_kernel_t &kernel, std::uint64_t threads) {
  if (threads <= kernel.functions.most_threads) return kernel;
  {
    const std::lock_guard lock(kernel.larger_mutex);
    if (!kernel.larger && threads <= kernel.home->device->info.max_work_group_size)
      kernel.larger = compile_for(kernel, threads);
    if (!kernel.larger)
      throw error(PI_ERROR_LAUNCH_SHAPE, "this kernel's work-groups can have at most " +
                                             std::to_string(kernel.functions.most_threads) +
                                             " work-items");
  }
  return form_for_group(*kernel.larger, threads);
}

} // namespace spoke::cuda
