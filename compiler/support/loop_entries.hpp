// Gives each loop one entry. Where one branch leads to two entries of its own loop, LLVM 22's pass
// for this reroutes one way but takes the values off both. So each way first gets a block of its
// own.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace spoke::compiler {

/// Leaves a function alone unless it has a loop with several.
void give_loops_one_entry(llvm::Function &function);

} // namespace spoke::compiler
