#include "support/lost_powers.hpp"

#include "support/ir.hpp"

#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace spoke::compiler {

void show_lost_powers(Function &function) {
  if (none_of(instructions(function), IsaPred<UIToFPInst, SIToFPInst>)) return;
  std::vector<TruncInst *> cuts = all<TruncInst>(function);
  erase_if(cuts, [&](const TruncInst *cut) {
    return cut->hasNoUnsignedWrap() || cut->getType()->isIntOrIntVectorTy(1) ||
           !isKnownToBeAPowerOfTwo(cut->getOperand(0), function.getDataLayout(), true);
  });
  for (TruncInst *cut : cuts) {
    IRBuilder<> builder(cut);
    Value *power = cut->getOperand(0);
    const APInt first_lost = APInt::getOneBitSet(power->getType()->getScalarSizeInBits(),
                                                 cut->getType()->getScalarSizeInBits());
    Value *fits = builder.CreateICmpULT(power, ConstantInt::get(power->getType(), first_lost));
    replace(cut, builder.CreateSelect(fits, builder.Insert(cut->clone()),
                                      Constant::getNullValue(cut->getType())));
  }
}

} // namespace spoke::compiler
