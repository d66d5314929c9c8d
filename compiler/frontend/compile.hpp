// The plugin's work on IR: compiles a file's kernels, and embeds them in its host module.
#pragma once

#include "frontend/settings.hpp"
#include "frontend/source_kernels.hpp"

#include <llvm/IR/Module.h>

namespace spoke::compiler {

/// One parse of a file.
struct parsed_file {
  const llvm::Module &ir;
  const source_kernels &found;
};

struct device_code {
  image::container container;
  std::vector<std::string> variables;
  std::unique_ptr<llvm::Module> host_target; ///< see lowered_code::host_module
  std::vector<violation> violations;         ///< with any, the rest is of no use
};

/// `device` is `host` itself unless the file was parsed twice.
llvm::Expected<device_code> compile_kernels(parsed_file host, parsed_file device,
                                            const settings &chosen);

/// Before the host's passes: adds the images and their registration, fills in the references to
/// kernels, and drops what only kernels used. `code` is null in a file that has no kernels.
llvm::Error embed(llvm::Module &host, const source_kernels &found, const device_code *code,
                  const llvm::Module &device);

/// Takes the host's side of every choice, and makes the other intrinsics fail when called.
void adapt_to_host(llvm::Module &host);

/// After the host's optimiser, which has nothing to add, and before its sanitizers.
llvm::Error link_host_target(llvm::Module &host, std::unique_ptr<llvm::Module> target);

} // namespace spoke::compiler
