// Atomics for targets that lack some of LLVM's.
#pragma once

#include "support/ir.hpp"

namespace spoke::compiler {

/// Makes an atomic access relaxed, and returns the order that it had.
llvm::AtomicOrdering relax(llvm::Instruction &atomic);

/// Replaces a relaxed update with a loop of compare-and-swap on an integer.
void expand_to_swaps(llvm::AtomicRMWInst &update);

} // namespace spoke::compiler
