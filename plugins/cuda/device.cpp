// The GPUs and their properties.
#include "cuda/objects.hpp"

#include "common/hardware.hpp"

#include <algorithm>
#include <array>

using namespace spoke::cuda;

namespace {

constexpr std::uint32_t nvidia = 0x10de;

void describe_hardware(pi_device_t &device) {
  // Not every GPU and driver has each of these, and none is needed to run kernels.
  const auto ask = [&](CUdevice_attribute attribute) {
    int value = 0;
    const CUresult result =
        driver::get_device_attribute.unchecked(&value, attribute, device.handle);
    return result == CUDA_SUCCESS ? static_cast<std::uint32_t>(value) : 0;
  };
  pi_hardware &hardware = device.info.hardware;
  if (CUuuid uuid{}; driver::get_device_uuid.unchecked(&uuid, device.handle) == CUDA_SUCCESS)
    std::ranges::copy(uuid.bytes, hardware.uuid);

  // CU_DEVICE_ATTRIBUTE_GPU_PCI_DEVICE_ID, which CUDA 12.0 lacks. One half is the vendor's id.
  constexpr CUdevice_attribute pci_ids = 139;
  const std::uint32_t ids = ask(pci_ids);
  hardware.device_id = (ids & 0xffff) == nvidia ? ids >> 16 : ids & 0xffff;
  spoke::plugin::set_pci_address(hardware, ask(CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID),
                                 ask(CU_DEVICE_ATTRIBUTE_PCI_BUS_ID),
                                 ask(CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID), 0);
  spoke::plugin::describe_nvidia_gpu(device.info, device.sm);

  hardware.work_group_registers = ask(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK);
  const std::uint64_t memory_khz = ask(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE);
  hardware.memory_clock_mhz = memory_khz / 1000;
  hardware.memory_bus_bits = ask(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH);
  // The memory moves data on both edges of its clock.
  hardware.memory_bytes_per_second = 2 * memory_khz * 1000 * hardware.memory_bus_bits / 8;
}

} // namespace

pi_device_t::pi_device_t(int ordinal, int version_of_driver) : driver_version(version_of_driver) {
  driver::get_device(&handle, ordinal);
  const auto ask = [&](CUdevice_attribute attribute) {
    int value = 0;
    driver::get_device_attribute(&value, attribute, handle);
    return static_cast<std::uint32_t>(value);
  };
  char text[256] = {};
  driver::get_device_name(text, sizeof text - 1, handle);
  name = text;
  sm = ask(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) * 10 +
       ask(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  architecture = "sm_" + std::to_string(sm);
  version = std::to_string(sm / 10) + "." + std::to_string(sm % 10);
  driver_text = "CUDA " + std::to_string(driver_version / 1000) + "." +
                std::to_string(driver_version % 1000 / 10);
  has_concurrent_managed_access = ask(CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS);
  has_cooperative_launch = ask(CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH);

  info.name = name.c_str();
  info.vendor = info.platform_vendor = "NVIDIA Corporation";
  info.version = version.c_str();
  info.driver_version = info.platform_version = driver_text.c_str();
  info.architecture = architecture.c_str();
  info.extensions = info.platform_extensions = "";
  info.unusable = sm < 50 ? "Spoke needs compute capability 5.0 or later" : nullptr;
  info.platform_name = "NVIDIA CUDA";
  info.type = PI_DEVICE_GPU;
  info.vendor_id = nvidia;

  info.features = PI_FEATURE_FP16 | PI_FEATURE_FP64 | PI_FEATURE_ATOMIC64 | PI_FEATURE_USM_DEVICE |
                  PI_FEATURE_USM_HOST | PI_FEATURE_USM_SHARED | PI_FEATURE_PROFILING |
                  PI_FEATURE_DEDICATED_LOCAL_MEMORY | PI_FEATURE_BLOCKING_PAGEABLE_COPY |
                  PI_FEATURE_CROSS_CONTEXT_WAIT | PI_FEATURE_CROSS_DEVICE_COPY |
                  PI_FEATURE_FREE_MEMORY_QUERY | PI_FEATURE_GRAPHS | PI_FEATURE_IMAGES |
                  PI_FEATURE_UNDERSTATED_WORK_GROUPS | PI_FEATURE_ENQUEUING_MAY_WAIT;
  // Narrow sub-groups share a warp, whose threads have been independent since Volta.
  if (sm >= 70) info.features |= PI_FEATURE_CONCURRENT_SUB_GROUPS;
  const std::pair<CUdevice_attribute, pi_feature> optional_features[] = {
      {CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS, PI_FEATURE_USM_ATOMIC_SHARED},
      {CU_DEVICE_ATTRIBUTE_HOST_NATIVE_ATOMIC_SUPPORTED, PI_FEATURE_USM_ATOMIC_HOST},
      {CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS, PI_FEATURE_USM_SYSTEM},
      {CU_DEVICE_ATTRIBUTE_ECC_ENABLED, PI_FEATURE_ERROR_CORRECTION}};
  for (const auto &[attribute, feature] : optional_features)
    if (ask(attribute)) info.features |= feature;

  info.compute_units = ask(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
  resident_threads = info.compute_units * ask(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR);
  info.clock_mhz = ask(CU_DEVICE_ATTRIBUTE_CLOCK_RATE) / 1000;
  info.max_work_group_size = ask(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  for (const int axis : {0, 1, 2}) {
    info.max_work_item_sizes[axis] = ask(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X + axis);
    info.max_work_groups[axis] = INT32_MAX;
  }
  if (spoke::settings::is_on(spoke::settings::cuda_warps_only).value_or(false))
    info.sub_group_sizes[0] = warp_size;
  else
    std::ranges::copy(std::array{8U, 16U, warp_size}, info.sub_group_sizes);
  info.max_sub_groups = info.max_work_group_size / info.sub_group_sizes[0];

  std::size_t memory_bytes = 0;
  driver::get_device_memory(&memory_bytes, handle);
  info.global_memory_bytes = info.max_allocation_bytes = memory_bytes;
  info.local_memory_bytes = ask(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
  info.cache_bytes = ask(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE);
  info.cache_line_bytes = info.base_alignment_bytes = 128;
  info.max_parameter_bytes = 1 << 20;
  info.timer_resolution_ns = 500;
  for (const int axis : {0, 1})
    info.max_image_2d[axis] = std::min(ask(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_WIDTH + axis),
                                       ask(CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_WIDTH + axis));
  for (const int axis : {0, 1, 2})
    info.max_image_3d[axis] = std::min(ask(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_WIDTH + axis),
                                       ask(CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_WIDTH + axis));
  info.max_read_images = info.max_written_images = info.max_samplers = 4096;

  constexpr std::uint32_t every_order = 0b11111, every_scope = 0b11111, device_scope = 0b01111;
  info.atomic_orders = info.fence_orders = every_order;
  info.atomic_scopes = sm >= 60 ? every_scope : device_scope;
  info.fence_scopes = every_scope;
  // Denormals, infinities, the three kinds of rounding and fused multiply-add; and exact division.
  info.half_config = info.double_config = 0b0111111;
  info.single_config = 0b1111111;
  describe_hardware(*this);
}

std::span<const pi_device> spoke::cuda::all_devices() {
  static const std::vector<pi_device> &devices = *[] {
    const int version = driver::start();
    int count = 0;
    driver::count_devices(&count);
    auto found = std::make_unique<std::vector<pi_device>>();
    for (int ordinal = 0; ordinal < count; ++ordinal)
      found->push_back(new pi_device_t(ordinal, version));
    return found.release();
  }();
  return devices;
}
