// What spoke++ tells its clang plugin, as -fplugin-arg-spoke-KEY=VALUE.
#pragma once

#include "lowering.hpp"

namespace spoke::compiler {

struct settings {
  bool cuda = false, opencl = false, host = false; ///< "targets"
  std::string save_folder;                         ///< "save"
  /// "resources", "cuda-archs", "cuda-path" and "contraction"; the rest is from clang's options.
  lowering_options lowering;
};

} // namespace spoke::compiler
