// On NVIDIA's GPUs a collective waits for the lanes that its mask names. Where a sub-group's lanes
// may part before it, and the others may go on to wait elsewhere, the mask has to follow the
// branches.
//
//   if (c) shuffle(x); barrier    ->    m = lanes_with(c); if (c) shuffle(x, m); barrier
#pragma once

#include "support/ir.hpp"

namespace spoke::compiler {

/// Whether it is a shuffle, a ballot or a sub-group's barrier.
bool is_collective(const llvm::Instruction &instruction);

/// Gives those of the lanes of a mask for which a condition holds.
using vote_writer = llvm::function_ref<llvm::Value *(llvm::IRBuilderBase &, llvm::Value *condition,
                                                     llvm::Value *mask)>;

/// For each block, the lanes that run it together. One that is not listed has `whole`.
llvm::DenseMap<llvm::BasicBlock *, llvm::Value *>
members_of_blocks(llvm::Function &item, llvm::Value *whole, vote_writer lanes_with);

} // namespace spoke::compiler
