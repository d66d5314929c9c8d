// A branch costs a warp more than the few steps that it skips, and loads on its two sides are not
// in flight together. LLVM flattens such a branch only if no other way leads to its end.
//
//   n += a > b || (a == b && i <= j)    ->    the same with `select`s
#include "targets/gpu/passes.hpp"

#include <llvm/ADT/PostOrderIterator.h>

using namespace llvm;

namespace spoke::compiler::gpu {
namespace {

bool is_cheap(const Instruction &step) {
  return isa<CmpInst, SelectInst, ZExtInst, SExtInst, TruncInst, MinMaxIntrinsic>(step) ||
         (isa<BinaryOperator>(step) && step.getType()->isIntegerTy() && !step.isIntDivRem());
}

/// Whether `arm` is reached only from a branch whose other way goes straight to its end.
bool is_short_arm(const BasicBlock &arm) {
  constexpr std::size_t most_steps = 8, most_results = 2;
  const BasicBlock *before = arm.getSinglePredecessor(), *after = arm.getSingleSuccessor();
  if (!before || !after || !isa<BranchInst>(before->getTerminator()) ||
      !is_contained(successors(before), after) || after == before ||
      arm.getTerminator()->hasMetadata(LLVMContext::MD_loop) ||
      before->getTerminator()->hasMetadata(LLVMContext::MD_loop))
    return false;
  const auto differs = [&](const PHINode &result) {
    return result.getIncomingValueForBlock(&arm) != result.getIncomingValueForBlock(before);
  };
  return hasNItemsOrLess(arm, most_steps + 1) && all_of(drop_end(arm), is_cheap) &&
         static_cast<std::size_t>(count_if(after->phis(), differs)) <= most_results;
}

void flatten_arm(BasicBlock &arm) {
  BasicBlock *before = arm.getSinglePredecessor(), *after = arm.getSingleSuccessor();
  auto *branch = cast<BranchInst>(before->getTerminator());
  hoistAllInstructionsInto(before, branch, &arm);
  IRBuilder<> builder(branch);
  for (PHINode &result : after->phis()) {
    Value *if_true = result.getIncomingValueForBlock(&arm),
          *if_false = result.getIncomingValueForBlock(before);
    if (if_true == if_false) continue;
    if (branch->getSuccessor(0) != &arm) std::swap(if_true, if_false);
    result.setIncomingValueForBlock(
        before, builder.CreateSelect(branch->getCondition(), if_true, if_false));
  }
  ReplaceInstWithInst(branch, BranchInst::Create(after));
  DeleteDeadBlock(&arm);
}

} // namespace

void flatten_short_branches(Function &function) {
  // Inner arms come first, and may leave the one around them short.
  for (BasicBlock *block : to_vector(post_order(&function)))
    if (is_short_arm(*block)) flatten_arm(*block);
}

} // namespace spoke::compiler::gpu
