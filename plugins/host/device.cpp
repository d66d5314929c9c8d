#include "device.hpp"

#include "cgroup.hpp"
#include "common/entry.hpp"
#include "common/hardware.hpp"
#include "spin.hpp"
#include <spoke/divide_up.hpp>
#include <spoke/process_cores.hpp>

#include <spoke/host_abi.hpp>

#include <boost/algorithm/string/trim.hpp>

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <fstream>
#include <string_view>

namespace spoke::host {
namespace {

constexpr unsigned max_threads = 1024;

/// The value of the first "key : value" line of a file in /proc, or nothing.
std::string proc_field(const char *path, std::string_view key) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    const std::size_t colon = line.find(':');
    if (colon != std::string::npos && boost::trim_copy(line.substr(0, colon)) == key)
      return boost::trim_copy(line.substr(colon + 1));
  }
  return {};
}

std::uint64_t leading_number(const std::string &text) {
  return std::strtoull(text.c_str(), nullptr, 10);
}

/// The cores that the process may use: its affinity, within a container's quota.
unsigned available_cores() {
  std::uint64_t cores = CPU_COUNT(&process_cores());
  if (cores == 0) cores = std::thread::hardware_concurrency();
  return std::clamp<std::uint64_t>(std::min(cores, cgroup_limits().cores()), 1, max_threads);
}

unsigned chosen_threads() {
  const auto asked = settings::number(settings::host_threads, 1, max_threads);
  return asked ? *asked : available_cores();
}

std::uint32_t detected_instruction_sets() {
#ifdef __x86_64__
  __builtin_cpu_init();
  // Every processor that has these four has F16C too.
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
      !__builtin_cpu_supports("bmi") || !__builtin_cpu_supports("bmi2"))
    return 0;
  if (!__builtin_cpu_supports("avx512f") || !__builtin_cpu_supports("avx512vl") ||
      !__builtin_cpu_supports("avx512bw") || !__builtin_cpu_supports("avx512dq") ||
      !__builtin_cpu_supports("avx512cd"))
    return host_abi::avx2;
  return host_abi::avx2 | host_abi::avx512;
#else
  return 0;
#endif
}

/// The instruction sets that SPOKE_HOST_ISA permits.
std::uint32_t permitted_instruction_sets() {
  constexpr std::uint32_t all = host_abi::avx2 | host_abi::avx512;
  return settings::choice<std::uint32_t>(
             settings::host_isa, {{"avx512", all}, {"avx2", host_abi::avx2}, {"baseline", 0}})
      .value_or(all);
}

std::uint64_t system_value(int name) { return std::max(0L, sysconf(name)); }

/// The last-level cache that so many threads may have between them. A large processor has several.
std::uint64_t cache_for(unsigned threads) {
  constexpr std::uint64_t if_unknown = 1U << 30;
  if (const auto asked = settings::number(settings::host_cache, 0, 1 << 20)) return *asked << 20;
  const std::string folder = "/sys/devices/system/cpu/cpu0/cache/index3/";
  std::uint64_t kibibytes = 0, sharers = 0;
  std::ifstream(folder + "size") >> kibibytes;
  std::ifstream map(folder + "shared_cpu_map");
  for (std::uint32_t word = 0; map >> std::hex >> word; map.ignore())
    sharers += std::popcount(word);
  if (!kibibytes || !sharers) return if_unknown;
  const std::uint64_t caches = divide_up(system_value(_SC_NPROCESSORS_ONLN), sharers);
  return (kibibytes << 10) * std::min<std::uint64_t>(caches, threads);
}

std::uint32_t pci_vendor_id(std::string_view vendor) {
  return vendor == "GenuineIntel" ? 0x8086 : vendor == "AuthenticAMD" ? 0x1022 : 0;
}

/// An x86 processor's family, model and stepping, a byte for each; 0 for any other.
std::uint32_t processor_signature() {
  std::uint32_t signature = 0;
  for (const char *key : {"cpu family", "model", "stepping"})
    signature = signature << 8 | leading_number(proc_field("/proc/cpuinfo", key));
  return signature;
}

} // namespace

device &device::instance() {
  static auto *const processor = new device;
  return *processor;
}

std::uint64_t device::free_memory_bytes() {
  return std::min(leading_number(proc_field("/proc/meminfo", "MemAvailable")) * 1024,
                  cgroup_limits().free_memory_bytes());
}

device::device()
    : name_(proc_field("/proc/cpuinfo", "model name")),
      vendor_(proc_field("/proc/cpuinfo", "vendor_id")),
      instruction_sets_(detected_instruction_sets() & permitted_instruction_sets()),
      checks_barriers_(settings::is_on(settings::check).value_or(false)) {
  const bool avx512 = instruction_sets_ & host_abi::avx512;
  const bool avx2 = instruction_sets_ & host_abi::avx2;
  const std::uint64_t memory = std::min(system_value(_SC_PHYS_PAGES) * system_value(_SC_PAGESIZE),
                                        cgroup_limits().memory_bytes());
  constexpr std::uint32_t all_five = 0b11111;
  // Denormals, infinities and NaNs, the three kinds of rounding, and fused multiply-add.
  constexpr std::uint32_t ieee_arithmetic = 0b111111, exact_divide_and_sqrt = 1U << 6;
  constexpr std::uint64_t unlimited = INT64_MAX;
  // A float names every texel of such an image.
  constexpr std::uint32_t longest_image = 1 << 23, most_images = 4096;

  info_ = {
      .name = name_.empty() ? "CPU" : name_.c_str(),
      .vendor = vendor_.empty() ? "unknown" : vendor_.c_str(),
      .version = "1.0",
      .driver_version = "1.0",
      .architecture = avx512 ? "avx512"
                      : avx2 ? "avx2"
                             : "baseline",
      .extensions = "",
      .unusable = nullptr,
      .platform_index = 0,
      .platform_name = "Spoke host",
      .platform_vendor = "Spoke",
      .platform_version = "1.0",
      .platform_extensions = "",
      .type = PI_DEVICE_CPU,
      .features = PI_FEATURE_FP16 | PI_FEATURE_FP64 | PI_FEATURE_ATOMIC64 | PI_FEATURE_USM_DEVICE |
                  PI_FEATURE_USM_HOST | PI_FEATURE_USM_SHARED | PI_FEATURE_USM_ATOMIC_HOST |
                  PI_FEATURE_USM_ATOMIC_SHARED | PI_FEATURE_USM_SYSTEM | PI_FEATURE_PROFILING |
                  PI_FEATURE_HOST_DEBUGGABLE | PI_FEATURE_HOST_MEMORY |
                  PI_FEATURE_CROSS_CONTEXT_WAIT | PI_FEATURE_CROSS_DEVICE_COPY |
                  PI_FEATURE_FREE_MEMORY_QUERY | PI_FEATURE_GRAPHS | PI_FEATURE_IMAGES,
      .vendor_id = pci_vendor_id(vendor_),
      .compute_units = chosen_threads(),
      .clock_mhz = std::uint32_t(leading_number(proc_field("/proc/cpuinfo", "cpu MHz"))),
      .max_work_group_size = max_work_group_size,
      .max_work_item_sizes = {max_work_group_size, max_work_group_size, max_work_group_size},
      .max_work_groups = {unlimited, unlimited, unlimited},
      .max_sub_groups = max_work_group_size / 8,
      .sub_group_sizes = {8, 16, 32},
      .vector_bytes = avx512 ? 64U
                      : avx2 ? 32U
                             : 16U,
      .global_memory_bytes = memory,
      .max_allocation_bytes = memory,
      .local_memory_bytes = 256 << 10,
      .cache_bytes =
          std::max(system_value(_SC_LEVEL3_CACHE_SIZE), system_value(_SC_LEVEL2_CACHE_SIZE)),
      .cache_line_bytes = cache_line_bytes,
      .base_alignment_bytes = host_abi::memory_alignment,
      .max_parameter_bytes = 1 << 20,
      .timer_resolution_ns = 1,
      .atomic_orders = all_five,
      .atomic_scopes = all_five,
      .fence_orders = all_five,
      .fence_scopes = all_five,
      .half_config = ieee_arithmetic,
      .single_config = ieee_arithmetic | exact_divide_and_sqrt,
      .double_config = ieee_arithmetic,
      .hardware = {},
      .max_image_2d = {longest_image, longest_image},
      .max_image_3d = {longest_image, longest_image, longest_image},
      .max_read_images = most_images,
      .max_written_images = most_images,
      .max_samplers = most_images,
      .partitions = {},
  };
  plugin::describe_processor(info_.hardware);
  info_.hardware.device_id = processor_signature();
  streaming_bytes_ = cache_for(threads()) * 3 / 2;
}

} // namespace spoke::host
