// Which values are the same for all packs of a work-group.
#pragma once

#include "support/ir.hpp"

namespace spoke::compiler::host {

/// Values must leave their loops through phis.
class common_values {
public:
  explicit common_values(llvm::Function &form);

  /// Whether every pack computes it, as often as the others and with the same result.
  bool contains(const llvm::Value *value) const { return !differing_.contains(value); }
  bool is_reached_by_all(const llvm::BasicBlock *block) const { return contains(block); }

private:
  bool differs(const llvm::Instruction &instruction) const;

  llvm::DenseSet<const llvm::Value *> differing_; ///< and the blocks that packs may not all run
};

} // namespace spoke::compiler::host
