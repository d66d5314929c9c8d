// The memory through which a work-group's collectives pass their values.
//
// A collective ends with a barrier only so that the next may reuse that memory. With memory of its
// own it needs none, unless it can come round to itself without passing another barrier.
#pragma once

#include "support/ir.hpp"

namespace spoke::compiler {

/// Gives all collectives the one __spoke_group_scratch, and a barrier to release it.
void share_scratch(llvm::Function &function);

/// Gives each collective the memory that `place` makes for it, from its number and its call, and
/// returns how many they are. With more than `most` they share one after all, and it returns 0.
unsigned separate_scratch(llvm::Function &function, unsigned most,
                          llvm::function_ref<llvm::Value *(unsigned, llvm::CallInst &)> place);

} // namespace spoke::compiler
