// What users write for NVIDIA GPUs alone: inline PTX, and calls of NVVM's built-ins.
//
// Every parse has the host's target, so that layouts agree. The front end makes both acceptable to
// that target, and these functions turn the resulting IR into what NVPTX would have given.
#pragma once

#include "support/ir.hpp"

namespace spoke::compiler {

/// A constraint that the host's target takes for any scalar, and from which adopt_ptx recovers the
/// letter. Nothing unless `letter` names a class of PTX registers that the host's does not know.
std::string disguise_constraint(llvm::StringRef letter);

/// Whether the built-in is just one of LLVM's intrinsics under another name.
bool is_plain_nvvm_builtin(llvm::StringRef name);

/// Makes the calls of such built-ins those of LLVM's intrinsics.
void adopt_nvvm_builtins(llvm::Module &module);

/// Takes all inline assembly for PTX.
void adopt_ptx(llvm::Module &module);

/// Whether it is inline PTX, or calls one of NVVM's intrinsics.
bool is_ptx(const llvm::Instruction &instruction);
bool has_ptx(llvm::Module &module);

} // namespace spoke::compiler
