// The GPU's reciprocal square root takes three more instructions if its operand may be subnormal. A
// sum with a constant that is not tiny cannot be: even where the two cancel, what is left is 0 or a
// multiple of their last place.
//
//   rsqrt.approx(variance + 1e-5f)    ->    rsqrt.approx.ftz(variance + 1e-5f)
#include "targets/cuda/passes.hpp"

#include <llvm/IR/IntrinsicsNVPTX.h>

using namespace llvm;

namespace spoke::compiler::cuda {
namespace {

bool is_coarse_constant(const Value *value) {
  // A product that is fused into the sum has 48 bits, and normal numbers end at 2^-126.
  constexpr int least_exponent = -70;
  const auto *number = dyn_cast<ConstantFP>(value);
  return number && number->getValue().isNormal() && ilogb(number->getValue()) >= least_exponent;
}

bool is_never_subnormal(const Value *value) {
  if (const auto *fused = dyn_cast<IntrinsicInst>(value))
    return is_contained({Intrinsic::fma, Intrinsic::fmuladd}, fused->getIntrinsicID()) &&
           is_coarse_constant(fused->getArgOperand(2));
  const auto *sum = dyn_cast<BinaryOperator>(value);
  return sum && is_contained({Instruction::FAdd, Instruction::FSub}, sum->getOpcode()) &&
         any_of(sum->operand_values(), is_coarse_constant);
}

} // namespace

void simplify_normal_roots(Function &function) {
  for (IntrinsicInst *root : all<IntrinsicInst>(function))
    if (root->getIntrinsicID() == Intrinsic::nvvm_rsqrt_approx_f &&
        is_never_subnormal(root->getArgOperand(0)))
      root->setCalledFunction(Intrinsic::getOrInsertDeclaration(
          function.getParent(), Intrinsic::nvvm_rsqrt_approx_ftz_f));
}

} // namespace spoke::compiler::cuda
