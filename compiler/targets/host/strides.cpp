// Follows values whose lanes lie a stride apart that only the launch knows, as those of a column
// do. Their accesses then need no vector of addresses.
//
//   i * n + k    ->    first: i * n + k    stride: n
#include "targets/host/widener.hpp"

#include <llvm/IR/GetElementPtrTypeIterator.h>

using namespace llvm;

namespace spoke::compiler::host {
namespace {

/// A stride that is a constant must look like one.
Value *scale(IRBuilder<> &builder, Instruction::BinaryOps operation, Value *stride, Value *by) {
  const auto *known = dyn_cast<Constant>(stride);
  return known && known->isNullValue() ? stride : builder.CreateBinOp(operation, stride, by);
}

} // namespace

Type *widener::stride_type(Type *type) {
  return type->isPointerTy() ? builder_.getInt64Ty() : type;
}

Value *widener::stride(Value *value) {
  if (shapes_.is_strided(value)) return forms_.at(value).stride;
  return ConstantInt::get(stride_type(value->getType()), shapes_.of(value).stride, true, true);
}

Value *widener::stays_in_range(CastInst &extension, Value *start, Value *step) {
  Value *last = builder_.CreateAdd(
      start, builder_.CreateMul(step, ConstantInt::get(step->getType(), lanes_ - 1)));
  return builder_.CreateICmpEQ(
      last, builder_.CreateCast(extension.getOpcode(),
                                builder_.CreateTrunc(last, extension.getSrcTy()), last->getType()));
}

widener::forms widener::follow_stride(Instruction &instruction) {
  forms made{.first = for_first_lane(instruction), .is_linear = builder_.getTrue()};
  for (Value *operand : instruction.operands())
    made.is_linear = both(is_linear(operand), made.is_linear);

  Value *const left = instruction.getOperand(0);
  if (auto *address = dyn_cast<GetElementPtrInst>(&instruction)) {
    made.stride = stride(left);
    for (auto step = gep_type_begin(address); step != gep_type_end(address); ++step)
      if (!shapes_.of(step.getOperand()).is_uniform())
        made.stride = builder_.CreateAdd(
            builder_.CreateMul(
                stride(step.getOperand()),
                builder_.getInt64(step.getSequentialElementStride(address->getDataLayout()))),
            made.stride);
  } else if (auto *conversion = dyn_cast<CastInst>(&instruction)) {
    made.stride = builder_.CreateSExtOrTrunc(stride(left), instruction.getType());
    if (!isa<TruncInst>(conversion))
      made.is_linear = both(made.is_linear, stays_in_range(*conversion, made.first, made.stride));
  } else {
    Value *const right = instruction.getOperand(1);
    const Instruction::BinaryOps operation = cast<BinaryOperator>(instruction).getOpcode();
    if (operation == Instruction::Mul && shapes_.of(left).is_uniform())
      made.stride = scale(builder_, operation, stride(right), first(left));
    else if (operation == Instruction::Mul || operation == Instruction::Shl)
      made.stride = scale(builder_, operation, stride(left), first(right));
    else
      made.stride =
          builder_.CreateBinOp(operation == Instruction::Sub ? operation : Instruction::Add,
                               stride(left), stride(right));
  }
  return made;
}

} // namespace spoke::compiler::host
