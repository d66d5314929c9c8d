// An index of 32 bits may wrap within a pack, so each access must ask whether it does. Where its
// arithmetic cannot overflow, that may as well be done in 64 bits, and only its sources need ask.
//
//   sext(row + i + 1)    ->    sext(row) + sext(i) + 1
#include "targets/host/shapes.hpp"

using namespace llvm;

namespace spoke::compiler::host {
namespace {

class index_extender {
public:
  explicit index_extender(const shapes &shapes) : shapes_(shapes) {}

  /// The result stands right after `value`, so all that value's users can share it.
  Value *extend(Value *value, bool is_signed, unsigned depth = 0) {
    constexpr unsigned deepest = 16;
    Type *const wide = Type::getInt64Ty(value->getContext());
    auto *step = dyn_cast<Instruction>(value);
    if (!step) return IRBuilder<>(value->getContext()).CreateIntCast(value, wide, is_signed);
    if (Value *done = extended_[is_signed].lookup(value)) return done;

    IRBuilder<> builder(step->getParent(), *step->getInsertionPointAfterDef());
    Value *result = nullptr;
    if (shapes_.of(step).is_uniform() || depth == deepest || !keeps_value(*step, is_signed)) {
      result = builder.CreateIntCast(step, wide, is_signed);
    } else if (isa<TruncInst>(step)) {
      result = step->getOperand(0);
    } else {
      const Instruction::BinaryOps operation = cast<BinaryOperator>(step)->getOpcode();
      Value *left = extend(step->getOperand(0), is_signed, depth + 1);
      result = builder.CreateBinOp(operation == Instruction::Or ? Instruction::Add : operation,
                                   left, extend(step->getOperand(1), is_signed, depth + 1));
    }
    return extended_[is_signed][value] = result;
  }

private:
  static bool keeps_value(const Instruction &step, bool is_signed) {
    if (isa<TruncInst>(step) && !step.getOperand(0)->getType()->isIntegerTy(64)) return false;
    if (const auto *sum = dyn_cast<PossiblyDisjointInst>(&step)) return sum->isDisjoint();
    return isa<TruncInst, OverflowingBinaryOperator>(step) &&
           (is_signed ? step.hasNoSignedWrap() : step.hasNoUnsignedWrap());
  }

  const shapes &shapes_;
  DenseMap<Value *, Value *> extended_[2];
};

} // namespace

void extend_indices_early(Function &function, const shapes &shapes) {
  index_extender extender(shapes);
  for (CastInst *index : all<CastInst>(function)) {
    if (!isa<SExtInst, ZExtInst>(index) || !index->getSrcTy()->isIntegerTy(32) ||
        !index->getDestTy()->isIntegerTy(64) ||
        (shapes.of(index).kind != shape::likely && !shapes.is_strided(index)))
      continue;
    // Signed arithmetic has the more promises.
    const bool is_signed =
        isa<SExtInst>(index) ||
        (index->hasNonNeg() && isa<OverflowingBinaryOperator>(index->getOperand(0)) &&
         cast<Instruction>(index->getOperand(0))->hasNoSignedWrap());
    index->replaceAllUsesWith(extender.extend(index->getOperand(0), is_signed));
  }
  erase_unused(function);
}

} // namespace spoke::compiler::host
