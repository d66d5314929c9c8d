// For targets that have no library to convert integers of over 64 bits.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace spoke::compiler {

void expand_wide_conversions(llvm::Function &function);

} // namespace spoke::compiler
