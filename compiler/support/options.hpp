// The user's choices that shape device code.
#pragma once

#include "support/devices.hpp"

#include <llvm/ADT/StringRef.h>

#include <functional>
#include <string>
#include <vector>

namespace spoke::compiler {

struct lowering_options {
  unsigned optimization_level = 2; ///< level 0 applies to the host target alone
  bool fast_math = false;
  bool flush_subnormals = false; ///< of floats, on CUDA
  bool debug_info = false;       ///< -g or -gline-tables-only
  bool address_sanitizer = false, thread_sanitizer = false;
  bool kernel_sanitizer = false; ///< -fsanitize=spoke
  bool remarks = false;          ///< -Rpass=spoke or -Rpass-missed=spoke
  std::string host_triple;
  std::string resource_folder; ///< holds the device libraries and the worker
  std::string cuda_archs;      ///< as the user typed them
  std::string cuda_path;       ///< --cuda-path, or empty to search
  device_set devices = {};     ///< those for which the code at hand is
  std::function<void(const std::string &)> warn;

  /// Whether instructions keep their places in the source, even with no debug information.
  bool keeps_positions() const { return debug_info || kernel_sanitizer || remarks; }

  /// Takes KEY=VALUE. False if there is no such key, or the value does not suit it.
  bool set(llvm::StringRef setting);
  /// What `set` needs to give another process these options.
  std::vector<std::string> as_settings() const;
};

} // namespace spoke::compiler
