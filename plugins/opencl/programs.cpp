// Has the driver build a kernel's code, or takes the result from the cache.
#include "opencl/cache.hpp"
#include "opencl/objects.hpp"

#include <spoke/opencl_abi.hpp>

#include <algorithm>

namespace spoke::opencl {
namespace {

std::string options_for(const pi_device_t &device, const kernel_code &code) {
  const bool is_source = code.is_source;
  return (is_source ? "-w" + device.atomics_options : "") +
         (device.divides_exactly ? " -cl-fp32-correctly-rounded-divide-sqrt" : "") +
         (is_source && device.info.type == PI_DEVICE_GPU ? " -DSPOKE_GPU" : "") +
         (device.info.vendor_id == nvidia ? " -DSPOKE_NVIDIA" : "") +
         (is_source && device.is_intel_cpu ? " -DSPOKE_INTEL_CPU" : "") +
         (is_source && lists(device.abilities, opencl_abi::group_functions)
              ? " -DSPOKE_GROUP_FUNCTIONS"
              : "") +
         (is_source && lists(device.abilities, opencl_abi::double_adds) ? " -DSPOKE_DOUBLE_ADDS"
                                                                        : "") +
         (code.has_variants ? " -DSPOKE_VARIANTS" : "");
}

/// Null if the driver no longer takes it.
owned<cl_program> load_binary(cl_context context, const pi_device_t &device,
                              const std::string &binary, const std::string &options) {
  const auto *bytes = reinterpret_cast<const unsigned char *>(binary.data());
  const std::size_t size = binary.size();
  owned<cl_program> program(
      clCreateProgramWithBinary(context, 1, &device.handle, &size, &bytes, nullptr, nullptr));
  if (program &&
      clBuildProgram(program.get(), 1, &device.handle, options.c_str(), nullptr, nullptr))
    program.reset();
  return program;
}

/// Empty if the driver gives none.
std::string binary_of(cl_program program, const pi_device_t &device) {
  const auto devices = list_of<cl_device_id>(clGetProgramInfo, program, CL_PROGRAM_DEVICES);
  const auto sizes = list_of<std::size_t>(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
  const std::size_t index = std::ranges::find(devices, device.handle) - devices.begin();
  if (index >= sizes.size() || sizes[index] == 0) return {};
  std::string binary(sizes[index], 0);
  std::vector<char *> destinations(sizes.size());
  destinations[index] = binary.data();
  if (clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizes.size() * sizeof(char *),
                       static_cast<void *>(destinations.data()), nullptr) != CL_SUCCESS)
    return {};
  return binary;
}

/// With AVX-512, Intel's CPU runtime may write the `vpcmpeqd` that fills a register of 128 or 256
/// bits with ones in its EVEX form, which sets a mask and leaves that register as it was.
bool has_miscoded_ones(const pi_device_t &device, std::string_view binary) {
  if (!device.is_intel_cpu) return false;
  for (std::size_t at = 0; at + 6 <= binary.size(); ++at) {
    const auto byte = [&](std::size_t index) -> unsigned {
      return static_cast<unsigned char>(binary[at + index]);
    };
    if (byte(0) != 0x62 || byte(4) != 0x76) continue;
    // The register's number stands three times, and some of its bits are inverted.
    const unsigned number = 15 - (byte(2) >> 3 & 15);
    if (byte(1) == (number < 8 ? 0xf1 : 0x51) && byte(2) == ((15 - number) << 3 | 5) &&
        (byte(3) == 0x08 || byte(3) == 0x28) && byte(5) == (0xc0 | number % 8 * 9))
      return true;
  }
  return false;
}

std::string log_of(cl_program program, cl_device_id device) {
  return text_of(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG);
}

owned<cl_program> compile(cl_context context, const pi_device_t &device, const kernel_code &code,
                          const std::string &options) {
  const char *text = code.text.data();
  const std::size_t bytes = code.text.size();
  owned<cl_program> program =
      code.is_source ? SPOKE_CL_MAKE(clCreateProgramWithSource, context, 1, &text, &bytes)
                     : SPOKE_CL_MAKE(clCreateProgramWithIL, context, text, bytes);
  if (!code.is_source && device.is_pocl_cpu) {
    const cl_ulong none = 0;
    const cl_int result = clSetProgramSpecializationConstant(
        program.get(), opencl_abi::known_ones_id, sizeof none, &none);
    if (result != CL_INVALID_SPEC_ID) check_build(result, program.get(), {&device.handle, 1});
  }
  check_build(clBuildProgram(program.get(), 1, &device.handle, options.c_str(), nullptr, nullptr),
              program.get(), {&device.handle, 1});
  return program;
}

/// Where the vectoriser of Intel's CPU runtime gives up, each work-item runs as a sub-group of its
/// own, whatever size the driver reports. Only the log tells. It emulates them for source that it
/// does not optimise.
bool may_lose_sub_groups(const pi_device_t &device, const kernel_code &code) {
  return device.is_intel_cpu && code.has_sub_groups;
}

cache_entry entry_for(const pi_device_t &device, const kernel_code &code) {
  return cache_entry({code.text, device.name, device.driver_version, device.platform_version,
                      options_for(device, code) +
                          (may_lose_sub_groups(device, code) ? " (whole sub-groups)" : "")});
}

/// Null if the cache has nothing of use.
owned<cl_program> load_cached(pi_context_t &context, const pi_device_t &device,
                              const kernel_code &code, const cache_entry &entry) {
  const std::optional<std::string> binary = entry.read();
  if (!binary || has_miscoded_ones(device, *binary)) return nullptr;
  return load_binary(context.handle(), device, *binary, options_for(device, code));
}

/// Waits for one that is being prepared. Null if there is none, and none will be afterwards.
owned<cl_program> take_prepared(pi_context_t &context, const pi_device_t &device,
                                const cache_entry &entry) {
  std::unique_lock lock(context.mutex);
  auto prepared = std::move(context.prepared_programs[{entry.name(), &device}]);
  lock.unlock();
  return prepared.valid() ? prepared.get() : nullptr;
}

} // namespace

void check_build(cl_int result, cl_program program, std::span<const cl_device_id> devices) {
  if (result == CL_SUCCESS) return;
  std::string log;
  for (const cl_device_id device : devices)
    if (program) log += log_of(program, device);
  throw error(PI_ERROR_BUILD,
              "the OpenCL driver failed to build it, with error " + std::to_string(result) + ":\n" +
                  log,
              result);
}

void prepare_program(pi_context_t &context, const pi_device_t &device, const kernel_code &code) {
  const cache_entry entry = entry_for(device, code);
  std::packaged_task load([&] {
    owned<cl_program> program = load_cached(context, device, code, entry);
    // Intel's runtime links a program for its first kernel.
    if (cl_kernel first = nullptr;
        program && clCreateKernelsInProgram(program.get(), 1, &first, nullptr) == CL_SUCCESS)
      clReleaseKernel(first);
    return program;
  });
  std::unique_lock lock(context.mutex);
  if (!context.prepared_programs.try_emplace({entry.name(), &device}, load.get_future()).second)
    return;
  lock.unlock();
  load();
}

owned<cl_program> build_program(pi_context_t &context, const pi_device_t &device,
                                const kernel_code &code) {
  const cache_entry entry = entry_for(device, code);
  owned<cl_program> program = take_prepared(context, device, entry);
  if (!program) program = load_cached(context, device, code, entry);
  if (program) return program;

  std::string binary;
  const auto build = [&](const char *more_options) {
    program = compile(context.handle(), device, code, options_for(device, code) + more_options);
    if (entry.is_enabled() || device.is_intel_cpu) binary = binary_of(program.get(), device);
  };
  build("");
  const bool has_lost_sub_groups =
      may_lose_sub_groups(device, code) &&
      log_of(program.get(), device.handle).find("was not vectorized") != std::string::npos;
  if (has_lost_sub_groups || has_miscoded_ones(device, binary)) {
    if (!code.is_source)
      throw error(PI_ERROR_BUILD,
                  has_lost_sub_groups
                      ? "the driver did not vectorise it, and so gave it no sub-groups"
                      : "the driver wrote a wrong instruction for it");
    build(" -cl-opt-disable");
  }
  if (entry.is_enabled() && !binary.empty()) entry.write(binary);
  return program;
}

} // namespace spoke::opencl
