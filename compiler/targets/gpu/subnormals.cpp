// A sum with a constant that is not tiny cannot be subnormal: even where the two cancel, what is
// left is 0 or a multiple of their last place.
#include "targets/gpu/passes.hpp"

using namespace llvm;

namespace spoke::compiler::gpu {
namespace {

bool is_coarse_constant(const Value *value) {
  // A product that is fused into the sum has 48 bits, and normal numbers end at 2^-126.
  constexpr int least_exponent = -70;
  const auto *number = dyn_cast<ConstantFP>(value);
  return number && number->getValue().isNormal() && ilogb(number->getValue()) >= least_exponent;
}

} // namespace

bool is_never_subnormal(const Value *value) {
  if (const auto *fused = dyn_cast<IntrinsicInst>(value))
    return is_contained({Intrinsic::fma, Intrinsic::fmuladd}, fused->getIntrinsicID()) &&
           is_coarse_constant(fused->getArgOperand(2));
  const auto *sum = dyn_cast<BinaryOperator>(value);
  return sum && is_contained({Instruction::FAdd, Instruction::FSub}, sum->getOpcode()) &&
         any_of(sum->operand_values(), is_coarse_constant);
}

} // namespace spoke::compiler::gpu
