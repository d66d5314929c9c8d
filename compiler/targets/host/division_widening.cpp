// Integer division for a pack. No vector instruction does it, but the quotient of two doubles
// truncates to the right integer when both fit 32 bits.
//
//   a / b  ->  int(double(A) / double(B))        64-bit ones too, when they turn out to be small
#include "targets/host/widener.hpp"

using namespace llvm;

namespace spoke::compiler::host {

Value *widener::divide(BinaryOperator &division) {
  // A lane that is off must not trap.
  const auto operand = [&](unsigned index) {
    Value *lanes = vector(division.getOperand(index));
    return isa<Constant>(lanes) ? lanes
                                : blend(mask_, lanes, ConstantInt::get(lanes->getType(), 1));
  };
  Value *const left = builder_.CreateFreeze(operand(0)), *const right = operand(1);
  const Instruction::BinaryOps operation = division.getOpcode();
  const bool is_long = division.getType()->getIntegerBitWidth() > 32;
  const bool is_signed =
      is_long || operation == Instruction::SDiv || operation == Instruction::SRem;

  const auto through_doubles = [&](Value *a, Value *b) {
    Type *reals = wide_type(builder_.getDoubleTy());
    const auto to_real = is_signed ? Instruction::SIToFP : Instruction::UIToFP;
    Value *dividend = builder_.CreateCast(to_real, a, reals);
    Value *quotient = builder_.CreateFDiv(dividend, builder_.CreateCast(to_real, b, reals));
    return builder_.CreateCast(is_signed ? Instruction::FPToSI : Instruction::FPToUI, quotient,
                               a->getType());
  };
  const auto in_32_bits = [&] {
    Type *words = wide_type(builder_.getInt32Ty());
    Value *a = builder_.CreateIntCast(left, words, is_signed);
    Value *b = builder_.CreateIntCast(right, words, is_signed);
    Value *result = isa<Constant>(b) ? builder_.CreateUDiv(a, b) : through_doubles(a, b);
    if (operation == Instruction::URem || operation == Instruction::SRem)
      result = builder_.CreateSub(a, builder_.CreateMul(result, b));
    return builder_.CreateIntCast(result, left->getType(), is_signed);
  };
  const auto as_written = [&] { return builder_.CreateBinOp(operation, left, right); };

  // LLVM multiplies instead of dividing by a constant, though in vectors only up to 32 bits.
  if (!is_long) return isa<Constant>(right) ? as_written() : in_32_bits();
  Value *large = builder_.CreateICmpUGT(builder_.CreateOr(left, right),
                                        ConstantInt::get(left->getType(), INT32_MAX));
  return choose(builder_.CreateIsNull(mask_bits(large)), in_32_bits, as_written);
}

} // namespace spoke::compiler::host
