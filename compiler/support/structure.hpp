// Control flow in which lanes that part always meet again at one known block.
#pragma once

#include "support/ir.hpp"

#include <optional>

namespace spoke::compiler {

/// A conditional branch. It either may skip a part of the function, or ends a loop's iteration.
struct construct {
  llvm::BranchInst *branch = nullptr;
  bool is_loop = false;
  llvm::BasicBlock *before = nullptr; ///< the branch's own block, or the loop's preheader
  llvm::BasicBlock *first = nullptr, *last = nullptr; ///< of the skipped part or of the loop
  llvm::BasicBlock *after = nullptr; ///< reached from `last`, and from a skipping branch alone
};

struct structure {
  std::vector<llvm::BasicBlock *> order; ///< each block after its dominators
  std::vector<construct> constructs;
  llvm::DenseMap<const llvm::BasicBlock *, unsigned> entered_at,
      left_at; ///< by `first` and `after`
};

/// Values leave loops only through phis in their `after` blocks.
std::optional<structure> make_structured(llvm::Function &function);

} // namespace spoke::compiler
