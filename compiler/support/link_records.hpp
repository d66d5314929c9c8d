// What an object file keeps for the link step, when kernels and the SYCL_EXTERNAL functions that
// they call lie in different files. The linker joins the records of all objects, and spoke++ reads
// them back from its output.
#pragma once

#include "support/devices.hpp"
#include "support/support.hpp"

#include <vector>

namespace spoke::compiler {

inline constexpr llvm::StringRef link_section = "spoke_link";
inline constexpr unsigned link_record_alignment = 16;

/// A file has one for each of its parses.
/// Users keep object files, so a change of this layout needs a new version in its header.
struct link_record {
  /// The symbol of the spoke_object that the link step is to define. Empty in a record that has
  /// SYCL_EXTERNAL functions, and no kernels.
  std::string object_symbol;
  std::vector<std::string> options; ///< of spoke++, as they shaped the file's device code
  std::string container;            ///< the kernels' facts, in the image format
  std::string bitcode;
  device_set devices;
};

std::string encode(const link_record &record);

/// None if the file is no ELF file.
llvm::Expected<std::vector<link_record>> read_link_records(llvm::StringRef path);

} // namespace spoke::compiler
