// Intel's CPU runtime has two faults with negations. The source has macros for them.
//
// In a kernel with barriers, it takes the negation of a real number to be the same for a whole
// work-group, so that its items get each other's values. Hence the sign is flipped with a mask that
// the driver cannot know. And it takes the sign of an integer's negation to be the other one, which
// is wrong for the lowest.
//
//   -x    ->    as_float(as_uint(x) ^ (all_ones & sign))       0 - n    ->    all_ones + 1 - n
#include "targets/opencl/passes.hpp"

#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace spoke::compiler::opencl {
namespace {

void hide_integer_negations(Function &kernel) {
  Value *all_ones = nullptr;
  for (BinaryOperator *negation : all<BinaryOperator>(kernel)) {
    if (!match(negation, m_Neg(m_Value())) || negation->hasNoSignedWrap() ||
        is_only_an_index(negation))
      continue;
    if (!all_ones) all_ones = hidden_all_ones(kernel);
    IRBuilder<> builder(negation);
    negation->setOperand(0, builder.CreateTrunc(builder.CreateAdd(all_ones, builder.getInt64(1)),
                                                negation->getType()));
  }
}

void hide_real_negations(Function &kernel) {
  const std::vector<UnaryOperator *> negations = all<UnaryOperator>(kernel);
  if (negations.empty() ||
      (work_group_barriers(kernel).empty() && !kernel.hasFnAttribute(uses_own_functions)))
    return;
  Value *all_ones = hidden_all_ones(kernel);
  for (UnaryOperator *negation : negations) {
    IRBuilder<> builder(negation);
    const unsigned width = negation->getType()->getScalarSizeInBits();
    Type *bits = builder.getIntNTy(width);
    Value *sign = builder.CreateAnd(builder.CreateTrunc(all_ones, bits), APInt::getSignMask(width));
    Value *flipped = builder.CreateXor(builder.CreateBitCast(negation->getOperand(0), bits), sign);
    replace(negation, builder.CreateBitCast(flipped, negation->getType()));
  }
}

} // namespace

void hide_negations(Function &kernel) {
  hide_integer_negations(kernel);
  hide_real_negations(kernel);
}

} // namespace spoke::compiler::opencl
