// The platforms' devices and their properties.
#include "opencl/objects.hpp"

#include "common/hardware.hpp"

#include <spoke/opencl_abi.hpp>

#include <algorithm>
#include <bit>
#include <pthread.h>

using namespace spoke::opencl;

namespace {

usm_functions find_usm_functions(cl_platform_id platform) {
  const auto find = [&]<typename Function>(Function &function, const char *name) {
    function = reinterpret_cast<Function>(clGetExtensionFunctionAddressForPlatform(platform, name));
    if (!function)
      throw error(PI_ERROR_DRIVER, std::string("the driver claims Intel's USM, but lacks ") + name);
  };
  usm_functions usm{};
  find(usm.allocate_host, "clHostMemAllocINTEL");
  find(usm.allocate_device, "clDeviceMemAllocINTEL");
  find(usm.allocate_shared, "clSharedMemAllocINTEL");
  find(usm.free, "clMemFreeINTEL");
  find(usm.copy, "clEnqueueMemcpyINTEL");
  find(usm.fill, "clEnqueueMemFillINTEL");
  find(usm.set_argument, "clSetKernelArgMemPointerINTEL");
  return usm;
}

std::uint64_t memory_features(cl_device_id device, bool has_usm) {
  const auto when = [](cl_bitfield holds, std::uint64_t features) { return holds ? features : 0; };
  if (!has_usm) {
    const auto svm = optional_value<cl_bitfield>(device, CL_DEVICE_SVM_CAPABILITIES);
    return when(svm & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER, PI_FEATURE_USM_DEVICE) |
           when(svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER,
                PI_FEATURE_USM_HOST | PI_FEATURE_USM_SHARED) |
           when(svm & CL_DEVICE_SVM_ATOMICS,
                PI_FEATURE_USM_ATOMIC_HOST | PI_FEATURE_USM_ATOMIC_SHARED) |
           when(svm & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM, PI_FEATURE_USM_SYSTEM);
  }
  const auto ask = [&](cl_device_info key) { return optional_value<cl_bitfield>(device, key); };
  constexpr cl_bitfield concurrent = CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL;
  const cl_bitfield host = ask(CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL);
  const cl_bitfield shared = ask(CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL);
  return when(ask(CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL), PI_FEATURE_USM_DEVICE) |
         when(host, PI_FEATURE_USM_HOST) | when(host & concurrent, PI_FEATURE_USM_ATOMIC_HOST) |
         when(shared, PI_FEATURE_USM_SHARED) |
         when(shared & concurrent, PI_FEATURE_USM_ATOMIC_SHARED) |
         when(ask(CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL), PI_FEATURE_USM_SYSTEM);
}

/// OpenCL's last two bits are in the other order than SYCL's.
std::uint32_t fp_config(cl_bitfield config) {
  return (config & 0b111111) | (config & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT ? 1 << 6 : 0) |
         (config & CL_FP_SOFT_FLOAT ? 1 << 7 : 0);
}

/// The bits of sycl::memory_order and sycl::memory_scope, as far as the kernels' code has them.
std::uint32_t orders_of(cl_bitfield fences) {
  return fences & CL_DEVICE_ATOMIC_ORDER_ACQ_REL ? 0b01111 : 0b00001;
}
std::uint32_t scopes_of(cl_bitfield capabilities, bool is_cpu) {
  if (!(capabilities & CL_DEVICE_ATOMIC_SCOPE_DEVICE)) return 0b00111;
  return is_cpu && capabilities & CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES ? 0b11111 : 0b01111;
}

/// Kernels build an ordered atomic from a relaxed one and fences.
void describe_atomics(pi_device_t &device) {
  constexpr cl_bitfield across_device =
      CL_DEVICE_ATOMIC_ORDER_ACQ_REL | CL_DEVICE_ATOMIC_SCOPE_DEVICE;
  auto memory = optional_value<cl_bitfield>(device.handle, CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES);
  auto fences = optional_value<cl_bitfield>(device.handle, CL_DEVICE_ATOMIC_FENCE_CAPABILITIES);
  const bool is_version_2 =
      text_of(clGetDeviceInfo, device.handle, CL_DEVICE_OPENCL_C_VERSION).starts_with("OpenCL C 2");
  const char *language = fences ? "CL3.0" : "CL2.0";
  // Before OpenCL 3.0 nothing was optional, and there was no query.
  if (!fences) memory = fences = is_version_2 ? ~cl_bitfield{0} : CL_DEVICE_ATOMIC_ORDER_ACQ_REL;
  if (device.info.vendor_id == nvidia) {
    memory = fences = across_device; // through PTX
  } else if ((fences & across_device) == across_device && memory & CL_DEVICE_ATOMIC_SCOPE_DEVICE) {
    device.atomics_options = std::string(" -cl-std=") + language + " -DSPOKE_DEVICE_SCOPE";
    if (memory & fences & CL_DEVICE_ATOMIC_ORDER_SEQ_CST)
      device.atomics_options += " -DSPOKE_SEQ_CST";
  } else if (device.is_oclgrind) {
    // An interpreter makes each access in its turn.
    memory = fences = across_device;
    device.atomics_options = " -DSPOKE_IN_ORDER";
  } else {
    fences &= ~cl_bitfield{CL_DEVICE_ATOMIC_SCOPE_DEVICE};
  }
  const bool is_cpu = device.info.type == PI_DEVICE_CPU;
  device.info.atomic_orders = device.info.fence_orders = orders_of(fences);
  device.info.atomic_scopes = scopes_of(memory & fences, is_cpu);
  device.info.fence_scopes = scopes_of(fences, is_cpu);
}

/// Empty where sub-groups cannot be used. PoCL names the extensions, but it makes a sub-group of a
/// whole row, and its functions of barriers that all of the work-group must come to.
std::vector<std::size_t> sub_group_widths(const pi_device_t &device) {
  const auto has = [&](const char *extension) { return lists(device.extensions, extension); };
  if (device.platform_name.starts_with("Portable")) return {};
  if (has("cl_nv_device_attribute_query") && device.info.vendor_id == nvidia) return {32};
  if (has("cl_intel_subgroups") && has("cl_intel_required_subgroup_size"))
    return list_of<std::size_t>(clGetDeviceInfo, device.handle, CL_DEVICE_SUB_GROUP_SIZES_INTEL);
  // OpenCL has no list of sizes. Each kernel's is checked when it has been built.
  if (has("cl_khr_subgroup_shuffle") && has("cl_khr_subgroup_ballot") &&
      !device.atomics_options.empty())
    return {
        optional_value<std::size_t>(device.handle, CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE)};
  return {};
}

/// Sub-groups, and the other functions that kernels take with them.
void describe_own_functions(pi_device_t &device, const std::string &languages) {
  namespace abi = spoke::opencl_abi;
  std::vector<std::size_t> widths = sub_group_widths(device);
  std::erase_if(widths, [](std::size_t width) {
    return width < 2 || width > 64 || !std::has_single_bit(width);
  });
  device.info.sub_group_sizes[0] = 1;
  std::copy_n(widths.begin(), std::min(widths.size(), std::size(device.info.sub_group_sizes) - 2),
              device.info.sub_group_sizes + 1);
  if (widths.empty()) return;

  const auto has = [&](const char *extension) { return lists(device.extensions, extension); };
  const bool is_nvidia = device.info.vendor_id == nvidia,
             has_version_2 = !device.atomics_options.empty();
  const auto adds = [&](cl_device_info key) {
    constexpr cl_bitfield global_and_local_add = 1 << 1 | 1 << 17;
    return has_version_2 && has("cl_ext_float_atomics") &&
           (optional_value<cl_bitfield>(device.handle, key) & global_and_local_add) ==
               global_and_local_add;
  };
  // CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT and that of doubles, which older headers lack.
  constexpr cl_device_info float_atomics = 0x4231, double_atomics = 0x4232;
  const std::pair<const char *, bool> abilities[] = {
      {abi::own_sub_groups, true},
      {abi::spirv_sub_groups, lists(languages, "SPIR-V_1.3") && has("cl_khr_subgroup_shuffle") &&
                                  has("cl_khr_subgroup_ballot") &&
                                  has("cl_intel_required_subgroup_size")},
      {abi::group_functions,
       has_version_2 && optional_value<cl_bool>(device.handle,
                                                CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT)},
      {abi::float_adds, is_nvidia || adds(float_atomics)},
      {abi::double_adds, is_nvidia ? optional_value<cl_uint>(
                                         device.handle, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) >= 6
                                   : adds(double_atomics)}};
  for (const auto &[word, holds] : abilities)
    if (holds) device.abilities += std::string(" ") + word;
}

void describe_intel_gpu(pi_device_t &device) {
  const auto word = [&](cl_device_info key) { return optional_value<cl_uint>(device.handle, key); };
  pi_hardware &hardware = device.info.hardware;
  const cl_uint version = word(CL_DEVICE_IP_VERSION_INTEL);
  spoke::plugin::set_model(hardware, "intel_gpu_" + std::to_string(version >> 22) + '_' +
                                         std::to_string(version >> 14 & 0xff));
  hardware.slices = word(CL_DEVICE_NUM_SLICES_INTEL);
  hardware.subslices = word(CL_DEVICE_NUM_SUB_SLICES_PER_SLICE_INTEL);
  hardware.units = word(CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL);
  hardware.unit_threads = word(CL_DEVICE_NUM_THREADS_PER_EU_INTEL);
  hardware.unit_lanes = device.info.sub_group_sizes[1]; // the driver's narrowest sub-group
}

void describe_hardware(pi_device_t &device) {
  using namespace spoke::plugin;
  const auto word = [&](cl_device_info key) { return optional_value<cl_uint>(device.handle, key); };
  const auto has = [&](const char *extension) { return lists(device.extensions, extension); };
  pi_hardware &hardware = device.info.hardware;
  if (has("cl_khr_device_uuid"))
    clGetDeviceInfo(device.handle, CL_DEVICE_UUID_KHR, sizeof hardware.uuid, hardware.uuid,
                    nullptr);
  if (has("cl_intel_device_attribute_query")) {
    hardware.device_id = word(CL_DEVICE_ID_INTEL);
    if (device.info.type == PI_DEVICE_GPU) describe_intel_gpu(device);
  }
  if (cl_device_pci_bus_info_khr place{};
      has("cl_khr_pci_bus_info") && clGetDeviceInfo(device.handle, CL_DEVICE_PCI_BUS_INFO_KHR,
                                                    sizeof place, &place, nullptr) == CL_SUCCESS)
    set_pci_address(hardware, place.pci_domain, place.pci_bus, place.pci_device,
                    place.pci_function);
  if (has("cl_nv_device_attribute_query") && device.info.vendor_id == nvidia) {
    hardware.work_group_registers = word(CL_DEVICE_REGISTERS_PER_BLOCK_NV);
    describe_nvidia_gpu(device.info, word(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) * 10 +
                                         word(CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV));
  }
  if (has("cl_amd_device_attribute_query")) {
    hardware.device_id = word(CL_DEVICE_PCIE_ID_AMD);
    // Its name is such as "gfx90a:xnack-".
    set_model(hardware, "amd_gpu_" + device.name.substr(0, device.name.find(':')));
  }
  if (device.info.type == PI_DEVICE_CPU) describe_processor(hardware);
}

std::size_t default_stack_bytes() {
  pthread_attr_t attributes;
  std::size_t bytes = 0;
  pthread_attr_init(&attributes);
  pthread_attr_getstacksize(&attributes, &bytes);
  pthread_attr_destroy(&attributes);
  return bytes;
}

} // namespace

pi_device_t::pi_device_t(cl_platform_id its_platform, std::uint32_t platform_index,
                         cl_device_id device)
    : platform(its_platform), handle(device) {
  const auto own = [&](std::string &text, cl_device_info key) {
    return (text = text_of(clGetDeviceInfo, device, key)).c_str();
  };
  const auto shared = [&](std::string &text, cl_platform_info key) {
    return (text = text_of(clGetPlatformInfo, platform, key)).c_str();
  };
  const auto word = [&](cl_device_info key) { return optional_value<cl_uint>(device, key); };
  const auto size = [&](cl_device_info key) { return optional_value<cl_ulong>(device, key); };
  info.name = own(name, CL_DEVICE_NAME);
  info.vendor = own(vendor, CL_DEVICE_VENDOR);
  info.version = own(version, CL_DEVICE_VERSION);
  info.driver_version = own(driver_version, CL_DRIVER_VERSION);
  info.extensions = own(extensions, CL_DEVICE_EXTENSIONS);
  info.architecture = "OpenCL";
  info.platform_index = platform_index;
  info.platform_name = shared(platform_name, CL_PLATFORM_NAME);
  info.platform_vendor = shared(platform_vendor, CL_PLATFORM_VENDOR);
  info.platform_version = shared(platform_version, CL_PLATFORM_VERSION);
  info.platform_extensions = shared(platform_extensions, CL_PLATFORM_EXTENSIONS);
  const cl_device_type type = size(CL_DEVICE_TYPE);
  info.type = type & CL_DEVICE_TYPE_GPU           ? PI_DEVICE_GPU
              : type & CL_DEVICE_TYPE_CPU         ? PI_DEVICE_CPU
              : type & CL_DEVICE_TYPE_ACCELERATOR ? PI_DEVICE_ACCELERATOR
                                                  : PI_DEVICE_CUSTOM;
  is_pocl_cpu = info.type == PI_DEVICE_CPU && platform_name.starts_with("Portable");
  is_intel_cpu = info.type == PI_DEVICE_CPU && platform_name.starts_with("Intel");
  is_oclgrind = platform_name == "Oclgrind";

  if (lists(extensions, "cl_intel_unified_shared_memory")) usm = find_usm_functions(platform);
  const cl_device_svm_capabilities svm = size(CL_DEVICE_SVM_CAPABILITIES);
  has_svm = svm & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER;
  // A CPU that reaches all of the process's memory reaches its SVM. PoCL would take milliseconds
  // for each launch to be told of 2,000 allocations.
  needs_svm_declared =
      has_svm && !(info.type == PI_DEVICE_CPU && svm & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM);
  char languages[512] = {};
  clGetDeviceInfo(device, CL_DEVICE_IL_VERSION, sizeof languages - 1, languages, nullptr);
  takes_spirv = lists(languages, "SPIR-V_1.2") && !lacks_addresses();
  divides_exactly = size(CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;

  info.features = memory_features(device, usm.has_value()) | PI_FEATURE_PROFILING |
                  PI_FEATURE_MUST_DRAIN_AT_EXIT | PI_FEATURE_ENQUEUING_MAY_WAIT;
  const std::pair<bool, pi_feature> optional_features[] = {
      {lists(extensions, "cl_khr_fp16"), PI_FEATURE_FP16},
      {lists(extensions, "cl_khr_fp64"), PI_FEATURE_FP64},
      {lists(extensions, "cl_khr_int64_extended_atomics"), PI_FEATURE_ATOMIC64},
      {word(CL_DEVICE_COMPILER_AVAILABLE) != 0, PI_FEATURE_ONLINE_COMPILER},
      {word(CL_DEVICE_ERROR_CORRECTION_SUPPORT) != 0, PI_FEATURE_ERROR_CORRECTION},
      {word(CL_DEVICE_LOCAL_MEM_TYPE) == CL_LOCAL, PI_FEATURE_DEDICATED_LOCAL_MEMORY},
      // NVIDIA's driver says 256 of every kernel, and Intel's 1 of one with large private arrays.
      {word(CL_DEVICE_VENDOR_ID) == nvidia || is_intel_cpu, PI_FEATURE_UNDERSTATED_WORK_GROUPS},
      {info.type != PI_DEVICE_CPU, PI_FEATURE_BLOCKING_PAGEABLE_COPY}};
  for (const auto &[holds, feature] : optional_features)
    if (holds) info.features |= feature;
  if (!(info.features & PI_FEATURE_ONLINE_COMPILER)) info.unusable = "its driver has no compiler";
  if (word(CL_DEVICE_ADDRESS_BITS) != 64) info.unusable = "its addresses do not have 64 bits";
  if (spoke::settings::is_on(spoke::settings::opencl_claim_usm).value_or(false))
    info.features |= PI_FEATURE_USM_DEVICE;

  info.vendor_id = word(CL_DEVICE_VENDOR_ID);
  info.compute_units = word(CL_DEVICE_MAX_COMPUTE_UNITS);
  info.clock_mhz = word(CL_DEVICE_MAX_CLOCK_FREQUENCY);
  info.max_work_group_size = info.max_sub_groups = size(CL_DEVICE_MAX_WORK_GROUP_SIZE);
  std::vector<std::size_t> sides =
      list_of<std::size_t>(clGetDeviceInfo, device, CL_DEVICE_MAX_WORK_ITEM_SIZES);
  sides.resize(3, 1);
  std::ranges::copy(sides, info.max_work_item_sizes);
  std::ranges::fill(info.max_work_groups, INT32_MAX);
  info.vector_bytes =
      info.type == PI_DEVICE_CPU ? word(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT) * sizeof(float) : 0;
  info.global_memory_bytes = size(CL_DEVICE_GLOBAL_MEM_SIZE);
  info.max_allocation_bytes = size(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  info.local_memory_bytes = size(CL_DEVICE_LOCAL_MEM_SIZE);
  info.cache_bytes = size(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
  info.cache_line_bytes = word(CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE);
  info.base_alignment_bytes = 128;
  info.max_parameter_bytes = 1 << 20;
  info.timer_resolution_ns = size(CL_DEVICE_PROFILING_TIMER_RESOLUTION);

  describe_atomics(*this);
  describe_own_functions(*this, languages);
  describe_images(*this);
  describe_partitions(*this);
  describe_hardware(*this);
  // PoCL keeps a work-group's private memory on its thread's stack, and does not check the size.
  if (is_pocl_cpu) group_stack_bytes = default_stack_bytes() / 8 * 7;
  info.half_config = fp_config(size(CL_DEVICE_HALF_FP_CONFIG));
  info.single_config = fp_config(size(CL_DEVICE_SINGLE_FP_CONFIG));
  info.double_config = fp_config(size(CL_DEVICE_DOUBLE_FP_CONFIG));
}

std::span<const pi_device> spoke::opencl::all_devices() {
  static const std::vector<pi_device> &devices = *[] {
    cl_uint count = 0;
    if (const cl_int result = clGetPlatformIDs(0, nullptr, &count); count == 0)
      throw error(PI_ERROR_NO_DRIVER, "no OpenCL driver is installed, or none could be loaded",
                  result);
    std::vector<cl_platform_id> platforms(count);
    SPOKE_CL(clGetPlatformIDs, count, platforms.data(), nullptr);
    auto found = std::make_unique<std::vector<pi_device>>();
    for (std::uint32_t index = 0; index < platforms.size(); ++index) {
      // A driver that is installed without its hardware must not hide the others.
      if (clGetDeviceIDs(platforms[index], CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS)
        continue;
      std::vector<cl_device_id> handles(count);
      SPOKE_CL(clGetDeviceIDs, platforms[index], CL_DEVICE_TYPE_ALL, count, handles.data(),
               nullptr);
      for (const cl_device_id handle : handles)
        found->push_back(new pi_device_t(platforms[index], index, handle));
    }
    return found.release();
  }();
  return devices;
}
