// Leaves truth values only in comparisons' results, logic, selections, phis and branches. SPIR-V's
// booleans are no numbers, and LLVM's backend mistranslates some of their arithmetic.
//
//   sitofp i1 %c    ->    %c ? -1.0 : 0.0          add i1 %a, %b    ->    xor i1 %a, %b
#include "targets/opencl/passes.hpp"

using namespace llvm;

namespace spoke::compiler::opencl {
namespace {

bool is_boolean(const Value *value) { return value->getType()->isIntegerTy(1); }

Value *as_number(IRBuilderBase &builder, Value *truth, Type *type, bool is_signed) {
  Constant *one = type->isIntegerTy() ? ConstantInt::getSigned(type, is_signed ? -1 : 1)
                                      : ConstantFP::get(type, is_signed ? -1.0 : 1.0);
  return builder.CreateSelect(truth, one, Constant::getNullValue(type));
}

/// Null for what may stay.
Value *without_arithmetic(Instruction &instruction) {
  if (!isa<CastInst, BinaryOperator, ICmpInst>(instruction)) return nullptr;
  IRBuilder<> builder(&instruction);
  Value *x = instruction.getOperand(0);
  const unsigned opcode = instruction.getOpcode();
  if (!is_boolean(x)) {
    if (!is_boolean(&instruction) || isa<ICmpInst>(instruction)) return nullptr;
    if (opcode == Instruction::Trunc) return builder.CreateIsNotNull(builder.CreateAnd(x, 1));
    assert((isa<FPToSIInst, FPToUIInst>(instruction)) && "pointers have become integers");
    return opcode == Instruction::FPToSI
               ? builder.CreateFCmpOLE(x, ConstantFP::get(x->getType(), -1.0))
               : builder.CreateFCmpOGE(x, ConstantFP::get(x->getType(), 1.0));
  }
  switch (opcode) {
  case Instruction::ZExt:
  case Instruction::UIToFP: return as_number(builder, x, instruction.getType(), false);
  case Instruction::SExt:
  case Instruction::SIToFP: return as_number(builder, x, instruction.getType(), true);
  case Instruction::Add:
  case Instruction::Sub: return builder.CreateXor(x, instruction.getOperand(1));
  case Instruction::Mul: return builder.CreateAnd(x, instruction.getOperand(1));
  // Only one divisor and one distance are defined.
  case Instruction::UDiv:
  case Instruction::SDiv:
  case Instruction::Shl:
  case Instruction::LShr:
  case Instruction::AShr: return x;
  case Instruction::URem:
  case Instruction::SRem: return builder.getFalse();
  case Instruction::ICmp: {
    const auto &test = cast<ICmpInst>(instruction);
    Value *left = as_number(builder, x, builder.getInt32Ty(), test.isSigned());
    return builder.CreateICmp(
        test.getPredicate(), left,
        as_number(builder, test.getOperand(1), builder.getInt32Ty(), test.isSigned()));
  }
  default: return nullptr;
  }
}

} // namespace

void legalize_booleans(Function &kernel) {
  for (Instruction *instruction : all(kernel))
    if (Value *result = without_arithmetic(*instruction)) replace(instruction, result);
}

} // namespace spoke::compiler::opencl
