// What spoke++ tells its clang plugin, as -fplugin-arg-spoke-KEY=VALUE.
#pragma once

#include "pipeline/pipeline.hpp"

namespace spoke::compiler {

/// "targets", "save", and the keys of lowering_options::set that clang's own options do not give.
/// hidden_inputs.cpp also reads "archs-may-change", which is set unless the command alone decides
/// the architectures.
struct settings : pipeline_options {
  unsigned default_sub_group_size = 0; ///< "sub-group-size"
  bool level_is_open = false;          ///< "level-is-open": the command has no -O
  /// "linked-file" and "linked-object": in the link step, the linker's output, and which of its
  /// link records to compile.
  std::string linked_file, linked_object;
  /// Tells the file from others of the program, and is the same each time that it is compiled.
  std::string file_id;
};

/// The options of spoke++ that give these settings.
std::vector<std::string> options_for(const settings &chosen);

} // namespace spoke::compiler
