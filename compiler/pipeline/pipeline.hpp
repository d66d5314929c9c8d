// From a file's extracted kernels to what its object file is to hold.
#pragma once

#include "neutral/neutral.hpp"
#include "targets/targets.hpp"

namespace spoke::compiler {

struct pipeline_options {
  std::vector<const target *> targets;
  std::string save_folder; ///< --save-device-code
  lowering_options lowering;
};

struct device_code {
  image::container container;
  std::vector<std::string> variables;
  std::string assembly, table_symbol; ///< see target_code
  /// Of a spoke_object that the link step defines; empty for one that is the file's own.
  std::string object_symbol;
  std::vector<violation> violations; ///< with any, the rest is of no use
  std::vector<violation> losses;     ///< of kernels that lack some images, for warnings
  std::vector<std::pair<std::size_t, remark>> remarks; ///< each with its kernel's index
};

/// Unless the list has that message for that kernel, as it may from another parse.
void add_once(std::vector<violation> &list, violation added);

/// What extract_kernels gave for one parse. All parses of a file have the same kernels.
struct extracted_kernels {
  std::unique_ptr<llvm::Module> ir;
  std::vector<image::kernel_facts> facts;
  device_set devices;
};

/// Fills in `code`. Each of the chosen devices is in one of the parts.
llvm::Error compile_extracted(std::vector<extracted_kernels> parts, const pipeline_options &chosen,
                              device_code &code);

} // namespace spoke::compiler
