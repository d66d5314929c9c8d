// LLVM's analyses of loops, for a step that runs outside a pass manager.
#pragma once

#include "support/ir.hpp"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>

namespace spoke::compiler {

/// They describe the function as it was when they were made.
struct loop_analyses {
  explicit loop_analyses(llvm::Function &function)
      : dominators(function), loops(dominators),
        known_functions(function.getParent()->getTargetTriple()), library(known_functions),
        assumptions(function), evolution(function, library, assumptions, dominators, loops) {}

  llvm::DominatorTree dominators;
  llvm::LoopInfo loops;
  llvm::TargetLibraryInfoImpl known_functions;
  llvm::TargetLibraryInfo library;
  llvm::AssumptionCache assumptions;
  llvm::ScalarEvolution evolution;
};

inline auto instructions_of(const llvm::Loop &loop) {
  llvm::SmallVector<llvm::Instruction *> found;
  for (llvm::BasicBlock *block : loop.blocks())
    llvm::append_range(found, llvm::make_pointer_range(*block));
  return found;
}

inline bool writes(const llvm::Loop &loop) {
  return llvm::any_of(instructions_of(loop), std::mem_fn(&llvm::Instruction::mayWriteToMemory));
}

/// A guess, for weighing one instruction against another.
inline std::uint64_t likely_runs(const llvm::LoopInfo &loops, const llvm::Instruction &each) {
  return std::uint64_t{1} << 3 * std::min(loops.getLoopDepth(each.getParent()), 8U);
}

} // namespace spoke::compiler
