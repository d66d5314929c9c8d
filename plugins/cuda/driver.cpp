#include "cuda/driver.hpp"

#include <dlfcn.h>

namespace spoke::cuda {
namespace {

pi_status status_of(CUresult result) {
  switch (result) {
  case CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED:
  case CUDA_ERROR_PEER_ACCESS_NOT_ENABLED:
  case CUDA_ERROR_INVALID_VALUE: return PI_ERROR_INVALID;
  case CUDA_ERROR_OUT_OF_MEMORY: return PI_ERROR_OUT_OF_MEMORY;
  case CUDA_ERROR_INVALID_IMAGE:
  case CUDA_ERROR_INVALID_SOURCE:
  case CUDA_ERROR_INVALID_PTX: return PI_ERROR_BUILD;
  case CUDA_ERROR_JIT_COMPILER_NOT_FOUND:
  case CUDA_ERROR_JIT_COMPILATION_DISABLED:
  case CUDA_ERROR_NO_BINARY_FOR_GPU:
  case CUDA_ERROR_UNSUPPORTED_PTX_VERSION: return PI_ERROR_IMAGE_MISMATCH;
  case CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE:
  case CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES: return PI_ERROR_LAUNCH_SHAPE;
  case CUDA_ERROR_NOT_SUPPORTED: return PI_ERROR_UNSUPPORTED;
  case CUDA_ERROR_ILLEGAL_ADDRESS:
  case CUDA_ERROR_LAUNCH_TIMEOUT:
  case CUDA_ERROR_ASSERT: return PI_ERROR_KERNEL_FAULT;
  default:
    return result >= CUDA_ERROR_HARDWARE_STACK_ERROR && result <= CUDA_ERROR_LAUNCH_FAILED
               ? PI_ERROR_KERNEL_FAULT
               : PI_ERROR_DRIVER;
  }
}

/// What to do about the errors that come from how a machine is set up.
constexpr std::pair<CUresult, const char *> remedies[] = {
    {CUDA_ERROR_STUB_LIBRARY, "This libcuda.so.1 is the toolkit's stub. Take its folder out of "
                              "LD_LIBRARY_PATH, or install the driver"},
    {CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER, "Update NVIDIA's driver"},
    {CUDA_ERROR_DEVICE_UNAVAILABLE,
     "The GPU is in an exclusive or prohibited compute mode; see nvidia-smi"},
    {CUDA_ERROR_NO_DEVICE,
     "Check nvidia-smi and CUDA_VISIBLE_DEVICES, and that a container was given the GPU"},
    {CUDA_ERROR_JIT_COMPILER_NOT_FOUND,
     "Install the driver's libnvidia-ptxjitcompiler, or rebuild with --cuda-arch=native"},
    {CUDA_ERROR_UNSUPPORTED_PTX_VERSION, "Update the driver, or rebuild with --cuda-arch=all"},
    {CUDA_ERROR_JIT_COMPILATION_DISABLED,
     "Unset CUDA_DISABLE_PTX_JIT, or rebuild with --cuda-arch=native"},
    {CUDA_ERROR_SYSTEM_NOT_READY, "Start NVIDIA's system services, such as nvidia-fabricmanager"},
    {CUDA_ERROR_SYSTEM_DRIVER_MISMATCH, "libcuda and the kernel module are of different versions. "
                                        "Restart the machine, or install the driver again"},
    {CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE,
     "This GPU cannot use a forward-compatibility package. Take cuda-compat out of the library "
     "path"}};

std::string describe(CUresult result) {
  const char *name = nullptr, *text = nullptr;
  driver::get_error_name.unchecked(result, &name);
  driver::get_error_text.unchecked(result, &text);
  std::string message = name ? name : "error " + std::to_string(result);
  if (text) message += std::string(", ") + text;
  for (const auto &[code, remedy] : remedies)
    if (code == result) message += std::string(". ") + remedy;
  return message;
}

template <typename Function> bool look_up(void *library, Function &function) {
  function.unchecked =
      reinterpret_cast<decltype(function.unchecked)>(dlsym(library, function.symbol));
  return function.unchecked != nullptr;
}

template <typename Function> void resolve(void *library, Function &function) {
  if (!look_up(library, function))
    throw error(PI_ERROR_NO_DRIVER, std::string("NVIDIA's driver lacks ") + function.symbol +
                                        "; Spoke needs version 525 (CUDA 12.0) or later");
}

} // namespace

void fail(CUresult result, const std::string &what) {
  throw error(status_of(result), what + " failed: " + describe(result), result);
}

int driver::start() {
  void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (!library)
    throw error(PI_ERROR_NO_DRIVER, std::string("NVIDIA's driver is not installed: ") + dlerror());
#define SPOKE_CUDA_FUNCTION(name, symbol, ...) resolve(library, name);
#define SPOKE_CUDA_LATER_FUNCTION(name, symbol, ...) look_up(library, name);
#include "cuda/driver.def"
  if (const CUresult result = init.unchecked(0))
    throw error(PI_ERROR_NO_DRIVER, "NVIDIA's driver did not start: " + describe(result), result);
  int version = 0;
  get_version(&version);
  if (version < 12000)
    throw error(PI_ERROR_NO_DRIVER, "NVIDIA's driver is for CUDA " +
                                        std::to_string(version / 1000) + "." +
                                        std::to_string(version % 1000 / 10) +
                                        "; Spoke needs version 525 (CUDA 12.0) or later");
  // A library that stands in for the driver may have symbols that the driver behind it lacks.
  if (version < 12030) add_typed_edges.unchecked = nullptr;
  return version;
}

} // namespace spoke::cuda
