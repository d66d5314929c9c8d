// What spoke++ tells its clang plugin, as -fplugin-arg-spoke-KEY=VALUE.
#pragma once

#include "lowering.hpp"

namespace spoke::compiler {

struct settings {
  bool cuda = false, opencl = false, host = false; ///< "targets"
  std::string save_folder;                         ///< "save"
  /// "resources", "cuda-archs", "cuda-path" and "contraction"; the rest is from clang's options.
  lowering_options lowering;

  /// "linked-file" and "linked-object": in the link step, the linker's output, and which of its
  /// link records to compile.
  std::string linked_file, linked_object;
  /// Tells the file from others of the program, and is the same each time that it is compiled.
  std::string file_id;
};

/// The options of spoke++ that give these settings.
std::vector<std::string> options_for(const settings &chosen);

} // namespace spoke::compiler
