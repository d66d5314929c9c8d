// Where an address follows from a division under a condition, LLVM 22's loop vectoriser may divide
// only if the first lane passes, and use the result if any does. So it gets no such loop.
#pragma once

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace spoke::compiler {

void keep_guarded_divisions_scalar(llvm::PassBuilder &builder);

} // namespace spoke::compiler
