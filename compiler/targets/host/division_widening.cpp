// Integer division for a pack. No vector instruction does it, but the quotient of two doubles
// truncates to the right integer when both fit 32 bits.
//
//   a / b  ->  int(double(A) / double(B))        64-bit ones too, when they turn out to be small
#include "targets/host/widener.hpp"

using namespace llvm;

namespace spoke::compiler::host {

Value *widener::divide(BinaryOperator &division) {
  // A lane that is off must not trap, which it cannot in floating point.
  const auto operand = [&](unsigned index) {
    Value *lanes = vector(division.getOperand(index));
    if (isa<ConstantInt>(division.getOperand(index))) return lanes;
    const bool is_divided_as_real =
        division.getType()->getIntegerBitWidth() <= 32 && !isa<ConstantInt>(division.getOperand(1));
    return is_divided_as_real ? lanes : blend(mask_, lanes, ConstantInt::get(lanes->getType(), 1));
  };
  Value *const left = builder_.CreateFreeze(operand(0)), *const right = operand(1);
  const Instruction::BinaryOps operation = division.getOpcode();
  const bool is_by_constant = isa<ConstantInt>(division.getOperand(1));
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
    Value *result = is_by_constant ? builder_.CreateUDiv(a, b) : through_doubles(a, b);
    if (operation == Instruction::URem || operation == Instruction::SRem)
      result = builder_.CreateSub(a, builder_.CreateMul(result, b));
    return builder_.CreateIntCast(result, left->getType(), is_signed);
  };
  const auto as_written = [&] { return builder_.CreateBinOp(operation, left, right); };

  // LLVM multiplies instead of dividing by a constant, though in vectors only up to 32 bits.
  if (!is_long) return is_by_constant ? as_written() : in_32_bits();
  Value *large = builder_.CreateICmpUGT(builder_.CreateOr(left, right),
                                        ConstantInt::get(left->getType(), INT32_MAX));
  return choose(builder_.CreateIsNull(mask_bits(large)), in_32_bits, as_written);
}

/// A quotient or remainder of neighbours, which is linear unless the quotient changes within the
/// pack. The first and the last lane may both be off, and must not trap either.
widener::forms widener::divide_neighbours(BinaryOperator &division) {
  const Instruction::BinaryOps operation = division.getOpcode();
  const bool is_signed = operation == Instruction::SDiv || operation == Instruction::SRem;
  Value *const dividend = division.getOperand(0), *divisor = first(division.getOperand(1));
  Type *const type = division.getType();
  const std::int64_t last = lanes_ - 1, stride = shapes_.of(&division).stride;

  Value *low = builder_.CreateFreeze(first(dividend));
  Value *high = builder_.CreateAdd(low, ConstantInt::get(type, last * shapes_.of(dividend).stride));
  // Between ends that do not wrap the quotient only grows, so they answer for all lanes.
  Value *holds = builder_.CreateLogicalAnd(
      is_linear(dividend),
      builder_.CreateICmp(is_signed ? ICmpInst::ICMP_SLE : ICmpInst::ICMP_ULE, low, high));
  if (is_signed) {
    Value *is_positive = builder_.CreateICmpSGT(divisor, ConstantInt::get(type, 0));
    holds = builder_.CreateLogicalAnd(holds, is_positive);
    divisor = builder_.CreateSelect(is_positive, divisor, ConstantInt::get(type, 1));
  }
  forms made{.first = builder_.CreateBinOp(operation, low, divisor)};
  Value *span = builder_.CreateSub(builder_.CreateBinOp(operation, high, divisor), made.first);
  made.is_linear = builder_.CreateLogicalAnd(
      holds, builder_.CreateICmpEQ(span, ConstantInt::get(type, last * stride)));
  made.vector = choose(
      made.is_linear, [&] { return spread(made.first, stride); }, [&] { return divide(division); });
  return made;
}

} // namespace spoke::compiler::host
