// The plugin's work on IR: compiles a file's kernels, and embeds them in its host module.
#pragma once

#include "frontend/settings.hpp"
#include "frontend/source_kernels.hpp"
#include "support/link_records.hpp"

#include <llvm/IR/Module.h>

namespace llvm {
class GlobalVariable;
} // namespace llvm

namespace spoke::compiler {

/// One parse of a file.
struct parsed_file {
  llvm::Module &ir;
  const source_kernels &found;
  device_set devices = {};
};

/// Compiles those that anything can launch or name. One of `devices` may have the host's module.
llvm::Expected<device_code> compile_kernels(parsed_file host, llvm::ArrayRef<parsed_file> devices,
                                            const settings &chosen);

/// Keeps the IR of the SYCL_EXTERNAL functions that `device` defines in the host's object.
llvm::Error export_functions(llvm::Module &host, parsed_file device, llvm::StringRef file_id);

/// Leaves kernels to the link step. The violations of `code` are their calls to other files; it
/// becomes the stand-in that explains a link without that step.
llvm::Error defer_kernels(llvm::Module &host, std::vector<extracted_kernels> parts,
                          const settings &chosen, device_code &code);

/// The link step's part: compiles those kernels, for the empty module `host`.
llvm::Expected<device_code> compile_deferred(llvm::Module &host, const settings &chosen);

/// A constant in a section of its own, which no sanitizer pads.
llvm::GlobalVariable *add_bytes(llvm::Module &host, llvm::StringRef bytes, llvm::StringRef section,
                                unsigned alignment);

/// Adds the images and their spoke_object, which it returns.
llvm::Expected<llvm::GlobalVariable *> add_object(llvm::Module &host, const device_code &code,
                                                  llvm::ArrayRef<parsed_file> devices);

/// Before the host's passes: adds the images and their registration, fills in the references to
/// kernels, and drops what only kernels used. `code` is null in a file that has no kernels.
llvm::Error embed(llvm::Module &host, const source_kernels &found, const device_code *code,
                  llvm::ArrayRef<parsed_file> devices);

/// Takes the host's side of every choice, and makes the other intrinsics fail when called.
void adapt_to_host(llvm::Module &host);

} // namespace spoke::compiler
