// The driver, which is opened at run time.
#pragma once

#include "common/entry.hpp"
#include "cuda/driver_types.hpp"

namespace spoke::cuda {

using plugin::error;

#define SPOKE_CUDA_CONSTANT(name, value) inline constexpr int name = value;
#include "cuda/driver.def"

[[noreturn]] void fail(CUresult result, const std::string &what);

/// Calling it throws on failure.
template <typename... Parameters> struct driver_function {
  const char *symbol;
  CUresult (*unchecked)(Parameters...) = nullptr;

  void operator()(Parameters... arguments) const {
    if (const CUresult result = unchecked(arguments...)) [[unlikely]]
      fail(result, symbol);
  }
};

namespace driver {

#define SPOKE_CUDA_FUNCTION(name, symbol, ...)                                                     \
  inline constinit driver_function<__VA_ARGS__> name{#symbol};
#include "cuda/driver.def"

/// Opens and starts the driver, and returns its version: 1000 * major + 10 * minor.
int start();

} // namespace driver

/// Makes a context current while it lives.
class context_guard {
public:
  /// It does not throw, since releases use it too; a failure shows in the call that follows.
  explicit context_guard(CUcontext wanted) noexcept {
    CUcontext current = nullptr;
    driver::get_current_context.unchecked(&current);
    has_pushed_ = current != wanted && driver::push_context.unchecked(wanted) == CUDA_SUCCESS;
  }
  context_guard(const context_guard &) = delete;
  ~context_guard() {
    CUcontext popped = nullptr;
    if (has_pushed_) driver::pop_context.unchecked(&popped);
  }

private:
  bool has_pushed_;
};

inline CUdeviceptr to_device(const void *address) { return reinterpret_cast<CUdeviceptr>(address); }

} // namespace spoke::cuda
