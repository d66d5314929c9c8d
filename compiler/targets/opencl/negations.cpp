// In a kernel with barriers, Intel's CPU runtime takes the negation of a real number to be the same
// for a whole work-group, so that its items get each other's values. Hence the sign is flipped with
// a mask that the driver cannot know. The source has a macro for this.
//
//   -x    ->    as_float(as_uint(x) ^ all_ones << 31)
#include "targets/opencl/passes.hpp"

using namespace llvm;

namespace spoke::compiler::opencl {

void hide_negations(Function &kernel) {
  const std::vector<UnaryOperator *> negations = all<UnaryOperator>(kernel);
  if (negations.empty() ||
      (work_group_barriers(kernel).empty() && !kernel.hasFnAttribute(uses_own_functions)))
    return;
  Value *all_ones = hidden_all_ones(kernel);
  for (UnaryOperator *negation : negations) {
    IRBuilder<> builder(negation);
    const unsigned width = negation->getType()->getScalarSizeInBits();
    Type *bits = builder.getIntNTy(width);
    Value *sign = builder.CreateShl(builder.CreateTrunc(all_ones, bits), width - 1);
    Value *flipped = builder.CreateXor(builder.CreateBitCast(negation->getOperand(0), bits), sign);
    replace(negation, builder.CreateBitCast(flipped, negation->getType()));
  }
}

} // namespace spoke::compiler::opencl
