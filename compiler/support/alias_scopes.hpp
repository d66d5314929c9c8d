// What `__restrict` promises, kept out of the shared passes' way for a target that wants it.
#pragma once

#include <llvm/IR/Function.h>

namespace spoke::compiler {

/// Drops the scopes that inlining left, but notes those that hold for the whole kernel.
void set_aside_alias_scopes(llvm::Function &function);

void restore_alias_scopes(llvm::Function &function);

} // namespace spoke::compiler
