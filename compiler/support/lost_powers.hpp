// LLVM 22's back ends scale a real number by a converted power of two through its exponent, even
// where that power was first cut down to zero. They do not look into a choice with a zero.
//
//   (u8)(1 << n)    ->    (1 << n) < 256 ? (u8)(1 << n) : 0
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace spoke::compiler {

/// Must come after the last pass that may narrow a number.
void show_lost_powers(llvm::Function &function);

} // namespace spoke::compiler
