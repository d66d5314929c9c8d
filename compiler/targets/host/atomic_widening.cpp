// Lanes that update one place do so with a single atomic operation, as if in their order.
//
//   old = fetch_add(count, x)    ->    Old = fetch_add(count, sum of X) + the sums of earlier lanes
#include "targets/host/widener.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;

namespace spoke::compiler::host {
namespace {

/// How the lanes' operands are put together; not_intrinsic if they cannot be.
Intrinsic::ID reduction_for(AtomicRMWInst::BinOp operation) {
  switch (operation) {
  case AtomicRMWInst::Add:
  case AtomicRMWInst::Sub: return Intrinsic::vector_reduce_add;
  case AtomicRMWInst::And: return Intrinsic::vector_reduce_and;
  case AtomicRMWInst::Or: return Intrinsic::vector_reduce_or;
  case AtomicRMWInst::Xor: return Intrinsic::vector_reduce_xor;
  case AtomicRMWInst::Min: return Intrinsic::vector_reduce_smin;
  case AtomicRMWInst::Max: return Intrinsic::vector_reduce_smax;
  case AtomicRMWInst::UMin: return Intrinsic::vector_reduce_umin;
  case AtomicRMWInst::UMax: return Intrinsic::vector_reduce_umax;
  case AtomicRMWInst::FAdd: return Intrinsic::vector_reduce_fadd;
  default: return Intrinsic::not_intrinsic;
  }
}

} // namespace

Value *widener::update(AtomicRMWInst &access) {
  const Intrinsic::ID reduction = reduction_for(access.getOperation());
  Value *const address = access.getPointerOperand();
  if (!reduction || access.getType()->isVectorTy() || !shapes_.of(address).is_uniform())
    return lane_by_lane(access);
  Value *neutral = splat(getReductionIdentity(reduction, access.getType(), {}));
  Value *operands = blend(mask_, vector(access.getValOperand()), neutral);
  if (access.isFloatingPointOperation()) return add_in_order(access, operands);

  const auto update_by = [&](Value *total) {
    return builder_.CreateAtomicRMW(access.getOperation(), first(address), total, access.getAlign(),
                                    access.getOrdering(), access.getSyncScopeID());
  };
  if (access.use_empty()) {
    update_by(builder_.CreateUnaryIntrinsic(reduction, operands));
    return nullptr;
  }
  const AtomicRMWInst::BinOp joining =
      access.getOperation() == AtomicRMWInst::Sub ? AtomicRMWInst::Add : access.getOperation();
  // Blocks of lanes double, and the upper half of each takes in the total of the lower.
  Value *up_to = operands, *before = neutral;
  for (unsigned half = 1; half < lanes_; half *= 2) {
    SmallVector<int> sources;
    for (unsigned lane = 0; lane < lanes_; ++lane)
      sources.push_back(static_cast<int>(lane & half ? lane / half * half - 1 : lanes_ + lane));
    Value *lower = builder_.CreateShuffleVector(up_to, neutral, sources);
    up_to = buildAtomicRMWValue(joining, builder_, up_to, lower);
    before = joining == AtomicRMWInst::Add ? builder_.CreateSub(up_to, operands)
                                           : buildAtomicRMWValue(joining, builder_, before, lower);
  }
  Value *old = update_by(builder_.CreateExtractElement(up_to, lanes_ - 1));
  return buildAtomicRMWValue(access.getOperation(), builder_, splat(old), before);
}

/// Each addition rounds, so the lanes' values go to the sum's own, one after another.
Value *widener::add_in_order(AtomicRMWInst &access, Value *operands) {
  Value *const address = first(access.getPointerOperand());
  Type *word = builder_.getIntNTy(access.getType()->getPrimitiveSizeInBits());
  LoadInst *start = builder_.CreateAlignedLoad(word, address, access.getAlign());
  start->setAtomic(AtomicOrdering::Monotonic, access.getSyncScopeID());
  BasicBlock *loop = BasicBlock::Create(builder_.getContext(), "", &wide_);
  BasicBlock *after = BasicBlock::Create(builder_.getContext(), "", &wide_);
  builder_.CreateBr(loop);

  builder_.SetInsertPoint(loop);
  PHINode *guess = builder_.CreatePHI(word, 2);
  Value *sum = builder_.CreateBitCast(guess, access.getType()), *found = nullptr;
  if (access.use_empty()) {
    sum = builder_.CreateFAddReduce(sum, operands);
  } else {
    found = PoisonValue::get(operands->getType());
    for (unsigned lane = 0; lane < lanes_; ++lane) {
      found = builder_.CreateInsertElement(found, sum, lane);
      sum = builder_.CreateFAdd(sum, builder_.CreateExtractElement(operands, lane));
    }
  }
  Value *swap = builder_.CreateAtomicCmpXchg(address, guess, builder_.CreateBitCast(sum, word),
                                             access.getAlign(), access.getOrdering(),
                                             AtomicOrdering::Monotonic, access.getSyncScopeID());
  guess->addIncoming(start, start->getParent());
  guess->addIncoming(builder_.CreateExtractValue(swap, 0), loop);
  builder_.CreateCondBr(builder_.CreateExtractValue(swap, 1), after, loop);
  builder_.SetInsertPoint(after);
  return found;
}

} // namespace spoke::compiler::host
