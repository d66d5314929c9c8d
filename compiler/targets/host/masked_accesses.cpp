// Where the processor has no instruction for a masked access, LLVM gives each lane a test, a branch
// and an access. Those blocks are what takes longest to compile, so we write smaller forms. AVX2's
// masked stores are also slow, and mostly all lanes are on.
//
//   gather(p, mask)          ->    gather(mask ? p : &spare, all lanes)
//   masked.load(p, mask)     ->    all lanes on ? load(p) : a loop over those that are
//   strided.load(p, n)       ->    p[0], p[n], p[2 * n], ...
//
// A gather or scatter is still several instructions for each lane. Beyond a budget, those that run
// least often become loops too, of a few lanes in each round.
#include "targets/host/budget.hpp"
#include "targets/host/passes.hpp"
#include "targets/host/shapes.hpp"

#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/BranchProbabilityInfo.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/MDBuilder.h>

#include <numeric>

using namespace llvm;

namespace spoke::compiler::host {
namespace {

bool is_strided(const IntrinsicInst &access) {
  return is_contained(
      {Intrinsic::experimental_vp_strided_load, Intrinsic::experimental_vp_strided_store},
      access.getIntrinsicID());
}

/// Those that are likely to run most often come first.
std::vector<IntrinsicInst *> masked_accesses(Function &function) {
  std::vector<IntrinsicInst *> accesses = all<IntrinsicInst>(function);
  erase_if(accesses, [](const IntrinsicInst *call) {
    return !is_strided(*call) &&
           !is_contained({Intrinsic::masked_load, Intrinsic::masked_store, Intrinsic::masked_gather,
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
    if (!has_avx512_) branch_on_full_masks(function_);
    for (IntrinsicInst *access : masked_accesses(function_)) {
      writes_ = access->getType()->isVoidTy();
      type_ = cast<FixedVectorType>((writes_ ? access->getArgOperand(0) : access)->getType());
      mask_ = access->getArgOperand(writes_ + 1 + is_strided(*access));
      element_bytes_ = function_.getDataLayout().getTypeAllocSize(type_->getElementType());
      builder_.SetInsertPoint(access);
      if (is_strided(*access))
        replace(access, expand_strided(*access));
      else if (!access->getArgOperand(writes_)->getType()->isPointerTy())
        expand_scattered(*access);
      else if (!has_avx512_ && !isa<Constant>(mask_))
        replace(access, expand_block(*access));
    }
    if (!has_avx512_) spread_bits_where_used(function_);
  }

private:
  bool is_narrow() const { return element_bytes_ < 4; }

  bool may_unroll() {
    unrolled_lanes_ += type_->getNumElements();
    return unrolled_lanes_ <= most_unrolled_lanes;
  }

  /// Joins the results, unless they are null.
  Value *choose(Value *condition, function_ref<Value *()> usual, function_ref<Value *()> other) {
    if (const auto *known = dyn_cast<ConstantInt>(condition))
      return known->isOne() ? usual() : other();
    Instruction *const next = &*builder_.GetInsertPoint();
    Instruction *ends[2] = {};
    SplitBlockAndInsertIfThenElse(condition, next, &ends[0], &ends[1],
                                  MDBuilder(function_.getContext()).createBranchWeights(4, 1));
    Value *results[2];
    for (const int way : {0, 1}) {
      builder_.SetInsertPoint(ends[way]);
      results[way] = way ? other() : usual();
    }
    builder_.SetInsertPoint(next);
    if (writes_) return nullptr;
    PHINode *joined = builder_.CreatePHI(type_, 2);
    for (const int way : {0, 1}) joined->addIncoming(results[way], ends[way]->getParent());
    return joined;
  }

  Value *is_full() { return is_full_mask(builder_, mask_); }
  Value *mask_bits() { return bits_of_mask(builder_, mask_); }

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
    if (writes_) return nullptr;
    Value *passed = load.getArgOperand(2);
    return isa<UndefValue>(passed) ? loaded : builder_.CreateSelect(mask_, loaded, passed);
  }

  void expand_scattered(IntrinsicInst &access) {
    if (has_avx512_ && !is_narrow()) return;
    Value *addresses = access.getArgOperand(writes_), *result = nullptr;
    if (access.hasMetadata(seldom_access)) {
      result = in_loop(access, through_table(addresses));
    } else if (!may_unroll()) {
      result = in_rounds(access, through_table(divert_idle_lanes(addresses)));
    } else if (isa<Constant>(mask_)) {
      return;
    } else {
      const Align alignment = std::min(access.getParamAlign(writes_).valueOrOne(), Align(32));
      addresses = divert_idle_lanes(addresses);
      result = writes_ ? builder_.CreateMaskedScatter(access.getArgOperand(0), addresses, alignment)
                       : builder_.CreateMaskedGather(type_, addresses, alignment);
    }
    replace(&access, or_passed_value(access, result));
  }

  Value *divert_idle_lanes(Value *addresses) {
    if (auto *known = dyn_cast<Constant>(mask_); known && known->isAllOnesValue()) return addresses;
    return builder_.CreateSelect(mask_, addresses,
                                 builder_.CreateVectorSplat(type_->getNumElements(), spare(type_)));
  }

  std::function<Value *(Value *lane)> through_table(Value *addresses) {
    Value *table = spare(addresses->getType(), true);
    builder_.CreateAlignedStore(addresses, table, Align(32));
    return [this, table](Value *lane) {
      return builder_.CreateLoad(builder_.getPtrTy(),
                                 builder_.CreateGEP(builder_.getPtrTy(), table, lane));
    };
  }

  /// For all lanes, on or not.
  Value *in_rounds(IntrinsicInst &access, function_ref<Value *(Value *lane)> address_of) {
    // A load of what narrower stores have just written would wait for them.
    const unsigned each = std::gcd(type_->getNumElements(), element_bytes_ == 4 ? 8U : 4U);
    Type *const element = type_->getElementType(), *const part =
                                                       FixedVectorType::get(element, each);
    Value *values = spare(type_);
    if (writes_) builder_.CreateAlignedStore(access.getArgOperand(0), values, Align(32));
    Instruction *const next = &*builder_.GetInsertPoint();
    const auto [body, round] = SplitBlockAndInsertSimpleForLoop(
        builder_.getInt64(type_->getNumElements() / each), next->getIterator());
    builder_.SetInsertPoint(body);
    Value *const first = builder_.CreateNUWMul(round, builder_.getInt64(each));
    Value *loaded = PoisonValue::get(part);
    for (unsigned index = 0; index < each; ++index) {
      Value *lane = builder_.CreateNUWAdd(first, builder_.getInt64(index));
      if (writes_)
        copy_element(builder_.CreateGEP(element, values, lane), address_of(lane));
      else
        loaded = builder_.CreateInsertElement(
            loaded, builder_.CreateAlignedLoad(element, address_of(lane), Align(1)), index);
    }
    if (!writes_)
      builder_.CreateAlignedStore(loaded, builder_.CreateGEP(element, values, first), Align(1));
    builder_.SetInsertPoint(next);
    return writes_ ? nullptr : builder_.CreateAlignedLoad(type_, values, Align(32));
  }

  /// The lanes go in their order, so the last of those that write one place still wins.
  Value *in_loop(IntrinsicInst &access, function_ref<Value *(Value *lane)> address_of) {
    Value *values = spare(type_);
    if (writes_) builder_.CreateAlignedStore(access.getArgOperand(0), values, Align(32));
    for_each_lane(mask_bits(), [&](Value *lane) {
      Value *own = builder_.CreateGEP(type_->getElementType(), values, lane);
      Value *named = address_of(lane);
      copy_element(writes_ ? own : named, writes_ ? named : own);
    });
    return writes_ ? nullptr : builder_.CreateAlignedLoad(type_, values, Align(32));
  }

  Value *at_once(IntrinsicInst &access) {
    Value *start = access.getArgOperand(writes_);
    if (!writes_) return builder_.CreateAlignedLoad(type_, start, Align(1));
    return builder_.CreateAlignedStore(access.getArgOperand(0), start, Align(1));
  }

  Value *expand_block(IntrinsicInst &access) {
    const auto with_mask = [&]() -> Value * {
      if (!is_narrow()) return builder_.Insert(access.clone());
      const auto address_of = [&](Value *lane) {
        return builder_.CreateGEP(type_->getElementType(), access.getArgOperand(writes_), lane);
      };
      return or_passed_value(access, in_loop(access, address_of));
    };
    if (access.hasMetadata(partial_access)) return with_mask();
    return choose(is_full(), [&] { return at_once(access); }, with_mask);
  }

  Value *expand_strided(IntrinsicInst &access) {
    Value *const start = access.getArgOperand(writes_), *stride = access.getArgOperand(writes_ + 1);
    const auto *known = dyn_cast<ConstantInt>(stride);
    const std::int64_t spacing = known && known->getSExtValue() % element_bytes_ == 0
                                     ? known->getSExtValue() / element_bytes_
                                     : 0;
    // AVX2's masked loads are quick enough, but not its stores.
    if (spacing > 0 && spacing <= widest_spacing && (has_avx512_ || (!writes_ && !is_narrow())))
      return spaced_out(access, spacing);

    const auto address_of = [&](Value *lane) {
      return builder_.CreatePtrAdd(start, builder_.CreateMul(lane, stride));
    };
    const bool is_unrolled = std::abs(spacing) != 1 && may_unroll();
    const auto some_lanes = [&] {
      if (!is_unrolled) return in_loop(access, address_of);
      // Where lanes part ways often, a loop over those that are on would be mispredicted.
      Value *const bits = builder_.CreateZExt(mask_bits(), builder_.getInt64Ty());
      return in_rounds(access, [&](Value *lane) {
        Value *is_on = builder_.CreateTrunc(builder_.CreateLShr(bits, lane), builder_.getInt1Ty());
        Value *chosen = builder_.CreateSelect(is_on, address_of(lane), spare(type_));
        cast<Instruction>(chosen)->setMetadata(
            LLVMContext::MD_unpredictable, MDBuilder(function_.getContext()).createUnpredictable());
        return chosen;
      });
    };
    const auto all_lanes = [&] {
      if (spacing == 1) return at_once(access);
      if (spacing == -1) return backwards(access, address_of(last_lane()));
      const auto apart = [&] {
        return is_unrolled ? unrolled(access) : in_rounds(access, address_of);
      };
      if (known) return apart();
      return choose(builder_.CreateICmpNE(stride, builder_.getInt64(element_bytes_)), apart,
                    [&] { return at_once(access); });
    };
    return choose(is_full(), all_lanes, some_lanes);
  }

  Value *last_lane() { return builder_.getInt64(type_->getNumElements() - 1); }

  Value *backwards(IntrinsicInst &access, Value *lowest) {
    if (!writes_)
      return builder_.CreateVectorReverse(builder_.CreateAlignedLoad(type_, lowest, Align(1)));
    return builder_.CreateAlignedStore(builder_.CreateVectorReverse(access.getArgOperand(0)),
                                       lowest, Align(1));
  }

  Value *unrolled(IntrinsicInst &access) {
    Value *address = access.getArgOperand(writes_), *result = PoisonValue::get(type_);
    for (unsigned lane = 0; lane < type_->getNumElements(); ++lane) {
      if (lane) address = builder_.CreatePtrAdd(address, access.getArgOperand(writes_ + 1));
      if (writes_)
        builder_.CreateAlignedStore(builder_.CreateExtractElement(access.getArgOperand(0), lane),
                                    address, Align(1));
      else
        result = builder_.CreateInsertElement(
            result, builder_.CreateAlignedLoad(type_->getElementType(), address, Align(1)), lane);
    }
    return result;
  }

  /// As one longer block, whose mask leaves out what lies between the lanes' elements.
  Value *spaced_out(IntrinsicInst &access, unsigned spacing) {
    const unsigned lanes = type_->getNumElements();
    SmallVector<int> sources(std::size_t{lanes} * spacing, static_cast<int>(lanes));
    for (unsigned lane = 0; lane < lanes; ++lane)
      sources[std::size_t{lane} * spacing] = static_cast<int>(lane);
    const auto spread = [&](Value *vector) {
      return builder_.CreateShuffleVector(vector, Constant::getNullValue(vector->getType()),
                                          sources);
    };
    Value *const start = access.getArgOperand(writes_), *const mask = spread(mask_);
    if (writes_)
      return builder_.CreateMaskedStore(spread(access.getArgOperand(0)), start, Align(1), mask);
    Value *block = builder_.CreateMaskedLoad(
        FixedVectorType::get(type_->getElementType(), sources.size()), start, Align(1), mask);
    return builder_.CreateShuffleVector(block, createStrideMask(0, spacing, lanes));
  }

  void copy_element(Value *from, Value *to) {
    builder_.CreateAlignedStore(builder_.CreateAlignedLoad(type_->getElementType(), from, Align(1)),
                                to, Align(1));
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
  std::uint64_t unrolled_lanes_ = 0;
  // Of the access at hand.
  std::int64_t element_bytes_ = 0;
  bool writes_ = false;
  FixedVectorType *type_ = nullptr;
  Value *mask_ = nullptr;
};

} // namespace

void expand_masked_accesses(Function &function) { access_expander(function).run(); }

} // namespace spoke::compiler::host
