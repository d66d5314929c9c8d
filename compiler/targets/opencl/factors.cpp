// Intel's CPU runtime may take a constant multiple of an id that was cut short to be the same in
// each vector of work-items as in the first. It does not do so with a factor that it cannot know,
// with a shift or in 64 bits, which an `int` index has by now. The source has a macro for this.
//
//   (uint)id * 3    ->    (uint)id * (3 & all_ones)
#include "targets/opencl/passes.hpp"

#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace spoke::compiler::opencl {

SetVector<Use *> narrow_factors_of_ids(Function &kernel) {
  const SmallPtrSet<const Value *, 32> stepping = find_stepping(kernel, false);
  SetVector<Use *> factors;
  for (BinaryOperator *product : all<BinaryOperator>(kernel))
    if (stepping.contains(product) && !product->getType()->isIntegerTy(64) &&
        match(product, m_Mul(m_Value(), m_ConstantInt())))
      factors.insert(&product->getOperandUse(1));
  return factors;
}

void hide_narrow_factors(Function &kernel) {
  mask_with_hidden_ones(kernel, narrow_factors_of_ids(kernel).getArrayRef());
}

} // namespace spoke::compiler::opencl
