// A lane that is shifted by its width or more has no value, which is harmless while nothing takes
// that lane. But LLVM 22's back end counts it as zero, and drops the mask that was to clear it.
//
//   x >> <5, 37, 5, 37>    ->    x >> <5, 5, 5, 5>
#include "targets/host/passes.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Support/KnownBits.h>

using namespace llvm;

namespace spoke::compiler::host {
namespace {

bool is_too_large_in_a_lane(const Value *counts, const DataLayout &layout) {
  const auto *type = cast<FixedVectorType>(counts->getType());
  const unsigned lanes = type->getNumElements(), bits = type->getScalarSizeInBits();
  if (computeKnownBits(counts, layout).getMaxValue().ult(bits)) return false;
  return any_of(seq(lanes), [&](unsigned lane) {
    return computeKnownBits(counts, APInt::getOneBitSet(lanes, lane), layout)
        .getMinValue()
        .uge(bits);
  });
}

} // namespace

void bound_shift_counts(Function &function) {
  for (BinaryOperator *shift : all<BinaryOperator>(function)) {
    if (!shift->isShift() || !shift->getType()->isVectorTy()) continue;
    Value *counts = shift->getOperand(1);
    if (!is_too_large_in_a_lane(counts, function.getDataLayout())) continue;
    Constant *width = ConstantInt::get(counts->getType(), counts->getType()->getScalarSizeInBits());
    shift->setOperand(1, IRBuilder<>(shift).CreateURem(counts, width));
  }
}

} // namespace spoke::compiler::host
