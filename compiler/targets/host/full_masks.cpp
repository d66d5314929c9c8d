// Without AVX-512, a masked access first asks whether all lanes are on, as they mostly are. The
// steps that follow it under the same mask go into that branch too, where they need no test of
// their own and no blend.
//
//   x = masked.load(p, m)                if (all of m) { s = s + load(p) }
//   s = select(m, s + x, s)        ->    else          { s = select(m, s + masked.load(p, m), s) }
#include "targets/host/passes.hpp"

#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace spoke::compiler::host {
namespace {

/// Null unless it is a masked access of neighbouring elements.
Value *mask_of(const Instruction &step) {
  const auto *access = dyn_cast<IntrinsicInst>(&step);
  if (!access) return nullptr;
  switch (access->getIntrinsicID()) {
  case Intrinsic::masked_load: return access->getArgOperand(1);
  case Intrinsic::masked_store: return access->getArgOperand(2);
  default: return nullptr;
  }
}

bool is_cheap_to_copy(const Instruction &step) {
  if (step.isTerminator() || isa<AllocaInst>(step)) return false;
  const auto *call = dyn_cast<CallInst>(&step);
  return !call || call->getIntrinsicID() == Intrinsic::prefetch ||
         (isa<IntrinsicInst>(call) && call->doesNotAccessMemory());
}

/// The last step near `access` that gains from knowing its mask.
Instruction &last_that_gains(Instruction &access) {
  constexpr unsigned longest_gap = 8;
  Value *const mask = mask_of(access);
  Instruction *last = &access;
  unsigned gap = 0;
  for (Instruction *step = access.getNextNode(); gap++ < longest_gap; step = step->getNextNode()) {
    if (mask_of(*step) == mask || (isa<SelectInst>(step) && step->getOperand(0) == mask)) {
      last = step;
      gap = 0;
    } else if (!is_cheap_to_copy(*step)) {
      break;
    }
  }
  return *last;
}

BasicBlock *copy_for_full_mask(Instruction &first, Instruction &last) {
  Value *const mask = mask_of(first);
  BasicBlock *const before = first.getParent(), *const some = SplitBlock(before, &first),
                    *const after = SplitBlock(some, last.getNextNode());
  ValueToValueMapTy copies;
  BasicBlock *const full = CloneBasicBlock(some, copies, "", before->getParent());
  full->moveAfter(before);
  copies[mask] = Constant::getAllOnesValue(mask->getType());
  remapInstructionsInBlocks(full, copies);

  before->getTerminator()->eraseFromParent();
  IRBuilder<> builder(before);
  builder.CreateCondBr(is_full_mask(builder, mask), full, some,
                       MDBuilder(mask->getContext()).createBranchWeights(4, 1));
  for (Instruction &step : *some) {
    if (mask_of(step)) step.setMetadata(partial_access, MDNode::get(step.getContext(), {}));
    if (!step.isUsedOutsideOfBlock(some)) continue;
    PHINode *joined = PHINode::Create(step.getType(), 2, "", after->begin());
    step.replaceUsesOutsideBlock(joined, some);
    joined->addIncoming(&step, some);
    joined->addIncoming(copies[&step], full);
  }
  return full;
}

} // namespace

Value *bits_of_mask(IRBuilderBase &builder, Value *mask) {
  Type *type = builder.getIntNTy(cast<FixedVectorType>(mask->getType())->getNumElements());
  if (auto *made = dyn_cast<BitCastInst>(mask); made && made->getSrcTy() == type)
    return made->getOperand(0);
  if (auto *known = dyn_cast<Constant>(mask); known && known->getSplatValue())
    return known->isAllOnesValue() ? Constant::getAllOnesValue(type) : Constant::getNullValue(type);
  // A lane that is off may hold poison.
  return builder.CreateBitCast(builder.CreateFreeze(mask), type);
}

Value *is_full_mask(IRBuilderBase &builder, Value *mask) {
  Value *bits = bits_of_mask(builder, mask);
  return builder.CreateICmpEQ(bits, Constant::getAllOnesValue(bits->getType()));
}

void branch_on_full_masks(Function &function) {
  std::vector<BasicBlock *> copies;
  for (IntrinsicInst *access : all<IntrinsicInst>(function)) {
    if (!isa_and_nonnull<Instruction>(mask_of(*access)) || access->hasMetadata(partial_access))
      continue;
    if (Instruction &last = last_that_gains(*access); &last != access)
      copies.push_back(copy_for_full_mask(*access, last));
  }
  for (BasicBlock *copy : copies) SimplifyInstructionsInBlock(copy);
}

} // namespace spoke::compiler::host
