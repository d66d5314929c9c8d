#include "support/atomics.hpp"

#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;

namespace spoke::compiler {

AtomicOrdering relax(Instruction &atomic) {
  const auto exchange = [](auto *operation) {
    const AtomicOrdering order = operation->getOrdering();
    operation->setOrdering(AtomicOrdering::Monotonic);
    return order;
  };
  if (auto *load = dyn_cast<LoadInst>(&atomic)) return exchange(load);
  if (auto *store = dyn_cast<StoreInst>(&atomic)) return exchange(store);
  if (auto *update = dyn_cast<AtomicRMWInst>(&atomic)) return exchange(update);
  auto &swap = cast<AtomicCmpXchgInst>(atomic);
  const AtomicOrdering order = swap.getMergedOrdering();
  swap.setSuccessOrdering(AtomicOrdering::Monotonic);
  swap.setFailureOrdering(AtomicOrdering::Monotonic);
  return order;
}

void expand_to_swaps(AtomicRMWInst &update) {
  IRBuilder<> builder(&update);
  Type *word = builder.getIntNTy(update.getDataLayout().getTypeSizeInBits(update.getType()));
  BasicBlock *before = update.getParent();
  BasicBlock *loop = SplitBlock(before, &update), *after = SplitBlock(loop, &update);
  loop->getTerminator()->eraseFromParent();
  builder.SetInsertPoint(loop);
  PHINode *guess = builder.CreatePHI(word, 2);
  Value *old = builder.CreateBitOrPointerCast(guess, update.getType());
  Value *wanted = buildAtomicRMWValue(update.getOperation(), builder, old, update.getValOperand());
  Value *swap = builder.CreateAtomicCmpXchg(update.getPointerOperand(), guess,
                                            builder.CreateBitOrPointerCast(wanted, word),
                                            update.getAlign(), AtomicOrdering::Monotonic,
                                            AtomicOrdering::Monotonic, update.getSyncScopeID());
  guess->addIncoming(Constant::getNullValue(word), before);
  guess->addIncoming(builder.CreateExtractValue(swap, 0), loop);
  builder.CreateCondBr(builder.CreateExtractValue(swap, 1), after, loop);
  replace(&update, old);
}

} // namespace spoke::compiler
