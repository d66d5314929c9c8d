// Where the processor has no instruction for a masked access, LLVM gives each lane a test, a branch
// and an access. Those blocks are what takes longest to compile, so we write smaller forms.
//
//   gather(p, mask)          ->    gather(mask ? p : &spare, all lanes)
//   masked.load(p, mask)     ->    all lanes on ? load(p) : a loop over those that are
#include "targets/host/passes.hpp"

#include <llvm/IR/MDBuilder.h>

using namespace llvm;

namespace spoke::compiler::host {
namespace {

class access_expander {
public:
  explicit access_expander(Function &function)
      : function_(function), builder_(function.getContext()),
        has_avx512_(
            function.getFnAttribute("target-features").getValueAsString().contains("avx512")) {}

  void run() {
    for (IntrinsicInst *access : all<IntrinsicInst>(function_)) {
      const Intrinsic::ID id = access->getIntrinsicID();
      const bool is_block = id == Intrinsic::masked_load || id == Intrinsic::masked_store;
      if (!is_block && id != Intrinsic::masked_gather && id != Intrinsic::masked_scatter) continue;
      writes_ = access->getType()->isVoidTy();
      type_ = cast<FixedVectorType>((writes_ ? access->getArgOperand(0) : access)->getType());
      mask_ = access->getArgOperand(writes_ + 1);
      const bool is_narrow =
          function_.getDataLayout().getTypeSizeInBits(type_->getElementType()) < 32;
      const bool has_instruction = is_block ? has_avx512_ || !is_narrow : has_avx512_ && !is_narrow;
      if (has_instruction || isa<Constant>(mask_)) continue;
      builder_.SetInsertPoint(access);
      if (is_block)
        expand_block(*access);
      else
        divert_idle_lanes(*access);
    }
  }

private:
  /// Stack memory for a vector, or for one of its elements.
  Value *spare() {
    AllocaInst *&memory = spares_[type_];
    if (!memory) {
      memory = IRBuilder<>(&function_.getEntryBlock().front()).CreateAlloca(type_);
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
                              builder_.CreateVectorSplat(type_->getNumElements(), spare()));
    const Align alignment = std::min(access.getParamAlign(writes_).valueOrOne(), Align(32));
    if (writes_) builder_.CreateMaskedScatter(access.getArgOperand(0), addresses, alignment);
    replace(&access, writes_ ? nullptr
                             : or_passed_value(access, builder_.CreateMaskedGather(type_, addresses,
                                                                                   alignment)));
  }

  void expand_block(IntrinsicInst &access) {
    Value *address = access.getArgOperand(writes_);
    Value *bits = builder_.CreateBitCast(mask_, builder_.getIntNTy(type_->getNumElements()));
    Instruction *whole = nullptr, *partial = nullptr;
    SplitBlockAndInsertIfThenElse(
        builder_.CreateICmpEQ(bits, Constant::getAllOnesValue(bits->getType())), &access, &whole,
        &partial, MDBuilder(function_.getContext()).createBranchWeights(4, 1));

    builder_.SetInsertPoint(whole);
    if (writes_) {
      builder_.CreateAlignedStore(access.getArgOperand(0), address, Align(1));
      builder_.SetInsertPoint(partial);
      builder_.CreateAlignedStore(access.getArgOperand(0), spare(), Align(32));
      copy_lanes(bits, spare(), address);
      return replace(&access, nullptr);
    }
    Value *at_once = builder_.CreateAlignedLoad(type_, address, Align(1));
    builder_.SetInsertPoint(partial);
    copy_lanes(bits, address, spare());
    Value *by_lanes =
        or_passed_value(access, builder_.CreateAlignedLoad(type_, spare(), Align(32)));
    PHINode *loaded = IRBuilder<>(&access).CreatePHI(type_, 2);
    loaded->addIncoming(at_once, whole->getParent());
    loaded->addIncoming(by_lanes, partial->getParent());
    replace(&access, loaded);
  }

  void copy_lanes(Value *bits, Value *from, Value *to) {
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
    Type *element = type_->getElementType();
    builder_.CreateAlignedStore(
        builder_.CreateAlignedLoad(element, builder_.CreateGEP(element, from, lane), Align(1)),
        builder_.CreateGEP(element, to, lane), Align(1));
    left->addIncoming(bits, before);
    left->addIncoming(
        builder_.CreateAnd(left, builder_.CreateSub(left, ConstantInt::get(left->getType(), 1))),
        copy);
    builder_.SetInsertPoint(next);
  }

  Function &function_;
  IRBuilder<> builder_;
  const bool has_avx512_;
  SmallDenseMap<Type *, AllocaInst *> spares_;
  // Of the access at hand.
  bool writes_ = false;
  FixedVectorType *type_ = nullptr;
  Value *mask_ = nullptr;
};

} // namespace

void expand_masked_accesses(Function &function) { access_expander(function).run(); }

} // namespace spoke::compiler::host
