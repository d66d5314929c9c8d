#include "targets/host/common_values.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/PostDominators.h>

using namespace llvm;

namespace spoke::compiler::host {

common_values::common_values(Function &form) {
  const PostDominatorTree followers(form);
  const ReversePostOrderTraversal<Function *> order(&form);
  const auto part_ways = [&](BasicBlock &block) {
    const BasicBlock *join = followers.getNode(&block)->getIDom()->getBlock();
    SmallPtrSet<BasicBlock *, 16> seen;
    for (SmallVector<BasicBlock *> open(successors(&block)); !open.empty();)
      if (BasicBlock *next = open.pop_back_val(); next != join && seen.insert(next).second) {
        differing_.insert(next);
        append_range(open, successors(next));
      }
  };
  for (std::size_t known = -1; std::exchange(known, differing_.size()) != differing_.size();)
    for (BasicBlock *block : order)
      for (Instruction &each : *block)
        if (contains(&each) && differs(each)) {
          differing_.insert(&each);
          if (each.isTerminator() && is_reached_by_all(block)) part_ways(*block);
        }
}

bool common_values::differs(const Instruction &instruction) const {
  if (!is_reached_by_all(instruction.getParent())) return true;
  if (const auto *phi = dyn_cast<PHINode>(&instruction);
      phi &&
      any_of(phi->blocks(), [&](BasicBlock *from) { return !contains(from->getTerminator()); }))
    return true;
  if (const intrinsic_row *row = intrinsic_called(&instruction)) {
    if (row->shared_by < intrinsic_row::uniformity::work_group) return true;
  } else if (isa<AllocaInst>(instruction) ||
             (instruction.mayReadOrWriteMemory() && !offset_in_arguments(&instruction))) {
    return true;
  }
  return any_of(instruction.operand_values(), [&](const Value *operand) {
    return !isa<BasicBlock>(operand) && !contains(operand);
  });
}

} // namespace spoke::compiler::host
