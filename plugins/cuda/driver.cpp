#include "cuda/driver.hpp"

#include <dlfcn.h>

namespace spoke::cuda {
namespace {

pi_status status_of(CUresult result) {
  switch (result) {
  case CUDA_ERROR_INVALID_VALUE: return PI_ERROR_INVALID;
  case CUDA_ERROR_OUT_OF_MEMORY: return PI_ERROR_OUT_OF_MEMORY;
  case CUDA_ERROR_INVALID_IMAGE:
  case CUDA_ERROR_INVALID_PTX: return PI_ERROR_BUILD;
  case CUDA_ERROR_NO_BINARY_FOR_GPU:
  case CUDA_ERROR_UNSUPPORTED_PTX_VERSION: return PI_ERROR_IMAGE_MISMATCH;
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

std::string describe(CUresult result) {
  const char *name = nullptr, *text = nullptr;
  driver::get_error_name.unchecked(result, &name);
  driver::get_error_text.unchecked(result, &text);
  return (name ? name : "error " + std::to_string(result)) + (text ? std::string(", ") + text : "");
}

template <typename Function> void resolve(void *library, Function &function) {
  function.unchecked =
      reinterpret_cast<decltype(function.unchecked)>(dlsym(library, function.symbol));
  if (!function.unchecked)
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
#include "cuda/driver.def"
  if (const CUresult result = init.unchecked(0))
    throw error(PI_ERROR_NO_DRIVER, "NVIDIA's driver did not start: " + describe(result), result);
  int version = 0;
  get_version(&version);
  return version;
}

} // namespace spoke::cuda
