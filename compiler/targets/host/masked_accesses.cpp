// Where the processor has no instruction for a masked access, LLVM gives each lane a test, a branch
// and an access. Those blocks are what takes longest to compile, so we write smaller forms.
//
//   gather(p, mask)          ->    gather(mask ? p : &spare, all lanes)
//   masked.load(p, mask)     ->    all lanes on ? load(p) : a loop over those that are
//
// A gather or scatter is still several instructions for each lane. Beyond a budget, those that run
// least often become loops too.
#include "targets/host/budget.hpp"
#include "targets/host/passes.hpp"

#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/BranchProbabilityInfo.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/MDBuilder.h>

using namespace llvm;

namespace spoke::compiler::host {
namespace {

/// Those that are likely to run most often come first.
std::vector<IntrinsicInst *> masked_accesses(Function &function) {
  std::vector<IntrinsicInst *> accesses = all<IntrinsicInst>(function);
  erase_if(accesses, [](const IntrinsicInst *call) {
    return !is_contained({Intrinsic::masked_load, Intrinsic::masked_store, Intrinsic::masked_gather,
                          Intrinsic::masked_scatter},
                         call->getIntrinsicID());
  });
  if (accesses.empty()) return accesses;
  const LoopInfo loops{DominatorTree(function)};
  const BranchProbabilityInfo branches(function, loops);
  const BlockFrequencyInfo frequencies(function, branches, loops);
  sort(accesses, [&](const Instruction *a, const Instruction *b) {
    return frequencies.getBlockFreq(a->getParent()) > frequencies.getBlockFreq(b->getParent());
  });
  return accesses;
}

class access_expander {
public:
  explicit access_expander(Function &function)
      : function_(function), builder_(function.getContext()),
        has_avx512_(
            function.getFnAttribute("target-features").getValueAsString().contains("avx512")) {}

  void run() {
    std::uint64_t unrolled_lanes = 0;
    for (IntrinsicInst *access : masked_accesses(function_)) {
      writes_ = access->getType()->isVoidTy();
      type_ = cast<FixedVectorType>((writes_ ? access->getArgOperand(0) : access)->getType());
      mask_ = access->getArgOperand(writes_ + 1);
      const bool is_block = access->getArgOperand(writes_)->getType()->isPointerTy();
      const bool is_narrow =
          function_.getDataLayout().getTypeSizeInBits(type_->getElementType()) < 32;
      if (is_block ? has_avx512_ || !is_narrow : has_avx512_ && !is_narrow) continue;
      if (!is_block) unrolled_lanes += type_->getNumElements();
      builder_.SetInsertPoint(access);
      if (!is_block && unrolled_lanes > most_unrolled_lanes)
        roll(*access);
      else if (isa<Constant>(mask_))
        continue;
      else if (is_block)
        expand_block(*access);
      else
        divert_idle_lanes(*access);
    }
  }

private:
  /// Stack memory for a vector, or for one of its elements.
  Value *spare(Type *type, bool is_for_addresses = false) {
    AllocaInst *&memory = spares_[is_for_addresses][type];
    if (!memory) {
      memory = IRBuilder<>(&function_.getEntryBlock().front()).CreateAlloca(type);
      memory->setAlignment(Align(32));
    }
    return memory;
  }

  Value *or_passed_value(IntrinsicInst &load, Value *loaded) {
    Value *passed = load.getArgOperand(2);
    return isa<UndefValue>(passed) ? loaded : builder_.CreateSelect(mask_, loaded, passed);
  }

  void divert_idle_lanes(IntrinsicInst &access) {
    Value *addresses =
        builder_.CreateSelect(mask_, access.getArgOperand(writes_),
                              builder_.CreateVectorSplat(type_->getNumElements(), spare(type_)));
    const Align alignment = std::min(access.getParamAlign(writes_).valueOrOne(), Align(32));
    if (writes_) builder_.CreateMaskedScatter(access.getArgOperand(0), addresses, alignment);
    replace(&access, writes_ ? nullptr
                             : or_passed_value(access, builder_.CreateMaskedGather(type_, addresses,
                                                                                   alignment)));
  }

  /// The lanes go in their order, so the last of those that write one place still wins.
  void roll(IntrinsicInst &access) {
    Value *addresses = access.getArgOperand(writes_);
    Value *table = spare(addresses->getType(), true), *values = spare(type_);
    builder_.CreateAlignedStore(addresses, table, Align(32));
    if (writes_) builder_.CreateAlignedStore(access.getArgOperand(0), values, Align(32));
    for_each_lane(mask_bits(), [&](Value *lane) {
      Value *own = builder_.CreateGEP(type_->getElementType(), values, lane);
      Value *named = builder_.CreateLoad(builder_.getPtrTy(),
                                         builder_.CreateGEP(builder_.getPtrTy(), table, lane));
      copy_element(writes_ ? own : named, writes_ ? named : own);
    });
    replace(&access, writes_ ? nullptr
                             : or_passed_value(
                                   access, builder_.CreateAlignedLoad(type_, values, Align(32))));
  }

  void expand_block(IntrinsicInst &access) {
    Value *address = access.getArgOperand(writes_);
    Value *bits = mask_bits();
    Instruction *whole = nullptr, *partial = nullptr;
    SplitBlockAndInsertIfThenElse(
        builder_.CreateICmpEQ(bits, Constant::getAllOnesValue(bits->getType())), &access, &whole,
        &partial, MDBuilder(function_.getContext()).createBranchWeights(4, 1));

    builder_.SetInsertPoint(whole);
    if (writes_) {
      builder_.CreateAlignedStore(access.getArgOperand(0), address, Align(1));
      builder_.SetInsertPoint(partial);
      builder_.CreateAlignedStore(access.getArgOperand(0), spare(type_), Align(32));
      copy_lanes(bits, spare(type_), address);
      return replace(&access, nullptr);
    }
    Value *at_once = builder_.CreateAlignedLoad(type_, address, Align(1));
    builder_.SetInsertPoint(partial);
    copy_lanes(bits, address, spare(type_));
    Value *by_lanes =
        or_passed_value(access, builder_.CreateAlignedLoad(type_, spare(type_), Align(32)));
    PHINode *loaded = IRBuilder<>(&access).CreatePHI(type_, 2);
    loaded->addIncoming(at_once, whole->getParent());
    loaded->addIncoming(by_lanes, partial->getParent());
    replace(&access, loaded);
  }

  Value *mask_bits() {
    return builder_.CreateBitCast(mask_, builder_.getIntNTy(type_->getNumElements()));
  }

  void copy_element(Value *from, Value *to) {
    builder_.CreateAlignedStore(builder_.CreateAlignedLoad(type_->getElementType(), from, Align(1)),
                                to, Align(1));
  }

  void copy_lanes(Value *bits, Value *from, Value *to) {
    Type *element = type_->getElementType();
    for_each_lane(bits, [&](Value *lane) {
      Value *source = builder_.CreateGEP(element, from, lane);
      copy_element(source, builder_.CreateGEP(element, to, lane));
    });
  }

  /// Writes a loop over the lanes that are on.
  void for_each_lane(Value *bits, function_ref<void(Value *)> write_body) {
    Instruction *next = &*builder_.GetInsertPoint();
    BasicBlock *before = next->getParent(), *test = SplitBlock(before, next),
               *copy = SplitBlock(test, next), *after = SplitBlock(copy, next);
    test->getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(test);
    PHINode *left = builder_.CreatePHI(bits->getType(), 2);
    builder_.CreateCondBr(builder_.CreateIsNull(left), after, copy);

    copy->getTerminator()->setSuccessor(0, test);
    builder_.SetInsertPoint(copy->getTerminator());
    Value *lane = builder_.CreateZExtOrTrunc(
        builder_.CreateBinaryIntrinsic(Intrinsic::cttz, left, builder_.getTrue()),
        builder_.getInt64Ty());
    write_body(lane);
    left->addIncoming(bits, before);
    left->addIncoming(
        builder_.CreateAnd(left, builder_.CreateSub(left, ConstantInt::get(left->getType(), 1))),
        copy);
    builder_.SetInsertPoint(next);
  }

  Function &function_;
  IRBuilder<> builder_;
  const bool has_avx512_;
  SmallDenseMap<Type *, AllocaInst *> spares_[2];
  // Of the access at hand.
  bool writes_ = false;
  FixedVectorType *type_ = nullptr;
  Value *mask_ = nullptr;
};

} // namespace

void expand_masked_accesses(Function &function) { access_expander(function).run(); }

} // namespace spoke::compiler::host
