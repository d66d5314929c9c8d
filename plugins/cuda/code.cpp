// Images, modules and kernels.
#include "cuda/objects.hpp"

#include <cstring>
#include <string_view>

namespace spoke::cuda {
namespace {

/// The latest PTX, times ten, that each driver loads. No formula gives it.
constexpr std::pair<int, unsigned> ptx_of_drivers[] = {
    {12000, 80}, {12010, 81}, {12020, 82}, {12030, 83}, {12040, 84},
    {12050, 85}, {12060, 85}, {12070, 86}, {12080, 87}, {12090, 88},
    {13000, 90}, {13010, 91}, {13020, 92}, {13030, 93}, {13040, 94}};

/// A driver that is later than the table judges for itself.
unsigned latest_ptx(int driver_version) {
  for (const auto &[version, ptx] : ptx_of_drivers)
    if (version >= driver_version) return ptx;
  return UINT32_MAX;
}

unsigned ptx_version_of(const pi_image &image) {
  const char *line = std::strstr(static_cast<const char *>(image.data), ".version ");
  char *rest = nullptr;
  const unsigned long major = line ? std::strtoul(line + std::strlen(".version "), &rest, 10) : 0;
  return major ? major * 10 + std::strtoul(rest + (*rest == '.'), nullptr, 10) : 0;
}

} // namespace

void image_rank(pi_device device, const pi_image *image, uint32_t *rank) {
  *rank = 0;
  const bool is_cubin = std::string_view(image->format) == "cubin";
  if ((!is_cubin && std::string_view(image->format) != "ptx") ||
      !std::string_view(image->target).starts_with("sm_"))
    return;
  char *suffix = nullptr;
  const unsigned sm = std::strtoul(image->target + 3, &suffix, 10);
  const bool fits = *suffix == 'a'               ? sm == device->sm
                    : *suffix == 'f' || is_cubin ? sm <= device->sm && sm / 10 == device->sm / 10
                                                 : sm <= device->sm;
  if (!fits)
    throw error(PI_ERROR_IMAGE_MISMATCH, "it was built for other GPUs. Rebuild with --cuda-arch=" +
                                             std::to_string(device->sm) + " or all");
  if (const unsigned needed = is_cubin ? 0 : ptx_version_of(*image);
      needed > latest_ptx(device->driver_version))
    throw error(PI_ERROR_IMAGE_MISMATCH,
                "its PTX is of version " + std::to_string(needed / 10) + "." +
                    std::to_string(needed % 10) +
                    ", which this driver cannot load. Update the driver, or "
                    "rebuild with --cuda-arch=all");
  *rank = 4 * sm + 2 * (*suffix != 0) + is_cubin;
}

bool has_lines(const char *ptx) { return std::strstr(ptx, "\t.loc\t") != nullptr; }

CUmodule load_module(const pi_device_t &device, const void *image, bool has_lines,
                     std::uint64_t most_registers) {
  std::vector<CUjit_option> options;
  std::vector<void *> values;
  const auto set = [&](CUjit_option option, std::uintptr_t value) {
    options.push_back(option);
    values.push_back(reinterpret_cast<void *>(value));
  };
  char log[4096] = {};
  set(CU_JIT_ERROR_LOG_BUFFER, reinterpret_cast<std::uintptr_t>(log));
  set(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, sizeof log - 1);
  set(CU_JIT_GENERATE_LINE_INFO, has_lines);
  if (most_registers != 0) set(CU_JIT_MAX_REGISTERS, most_registers);
  // The driver compiles all functions of PTX at once. Side by side, those that go unused add little
  // to the wait. The ranks of a job do so together, so none takes every core.
  constexpr int first_driver_with_threads = 13000, most_threads = 8;
  if (device.driver_version >= first_driver_with_threads) set(jit_threads, most_threads);
  CUmodule module = nullptr;
  if (const CUresult result = driver::load_module.unchecked(&module, image, options.size(),
                                                            options.data(), values.data()))
    fail(result, std::string(log) + (*log ? "\n" : "") + driver::load_module.symbol);
  return module;
}

void module_create(pi_context context, pi_device device, const pi_image *image, pi_module *module) {
  const std::string_view format = image->format;
  if (format != "ptx" && format != "cubin")
    throw error(PI_ERROR_IMAGE_MISMATCH, "the image is neither PTX nor a cubin");
  const char *ptx = format == "ptx" ? static_cast<const char *>(image->data) : nullptr;
  device_context &home = context->on(device);
  const context_guard current(home.handle());
  *module = new pi_module_t{home, load_module(*device, image->data, ptx && has_lines(ptx)), ptx};
}

void module_release(pi_module module) {
  const context_guard current(module->home.handle());
  driver::unload_module.unchecked(module->handle);
  delete module;
}

void kernel_create(pi_module module, const pi_kernel_desc *desc, pi_kernel *kernel) {
  const char *ptx = module->ptx ? module->ptx : "";
  if (desc->other_form && std::string_view(desc->other_form->format) == "ptx")
    ptx = static_cast<const char *>(desc->other_form->data);
  const context_guard current(module->home.handle());
  *kernel = new pi_kernel_t(
      {&module->home, desc->symbol, desc->variants, ptx, desc->kind, desc->argument_bytes,
       desc->required_sub_group_size ? desc->required_sub_group_size : warp_size},
      module->handle);
}

void kernel_get_info(pi_kernel kernel, pi_device, pi_kernel_info *info) {
  *info = {.max_work_group_size = kernel->functions.most_threads,
           .preferred_work_group_multiple = warp_size,
           .private_memory_bytes = kernel->functions.private_bytes,
           .sub_group_size = kernel->sub_group_size,
           .argument_count = 0,
           .name = nullptr};
}

void kernel_release(pi_kernel kernel) { delete kernel; }

} // namespace spoke::cuda

pi_kernel_t::~pi_kernel_t() {
  if (!own_module && timing.is_empty()) return;
  const spoke::cuda::context_guard current(home->handle());
  timing.clear();
  if (own_module) spoke::cuda::driver::unload_module.unchecked(own_module);
}
