// What the fake driver's streams and graphs share.
#pragma once

#include "state.hpp"

#include <functional>

using namespace spoke::cuda;
using namespace fake_cuda;

#define SPOKE_CUDA_CONSTANT(name, value) [[maybe_unused]] constexpr int name = value;
#define SPOKE_CUDA_FUNCTION(name, symbol, ...) extern "C" CUresult symbol(__VA_ARGS__);
#include "cuda/driver.def"

namespace fake_cuda {

inline CUcontext current() { return context_stack().empty() ? nullptr : context_stack().back(); }
inline char *at(CUdeviceptr address) { return reinterpret_cast<char *>(address); }
inline const std::string &name_of(CUfunction function) {
  return *reinterpret_cast<std::string *>(function);
}

/// What one of the plugin's own kernels would do, with copies of its parameters. Null for others.
std::function<void()> work_of(CUfunction function, void **parameters);

} // namespace fake_cuda

// Does the work, and succeeds. Like the real driver, the second form needs a current context.
#define ANYWHERE(...) return (__VA_ARGS__), CUDA_SUCCESS
#define IN_CONTEXT(...)                                                                            \
  return current() ? (++seen().calls, (__VA_ARGS__), CUDA_SUCCESS) : CUDA_ERROR_INVALID_CONTEXT
