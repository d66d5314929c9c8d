// PoCL 7 may compute `a & 255` and `b >> 24` in one vector, by doing both to all of it. Its back
// end takes the lane that was shifted by 255 to be zero, though it holds the sign, and so a
// negative `a` gives -1. It pairs no call with a mask, so there such a shift's result goes through
// one that changes nothing. The source has a macro for this.
//
//   b >> 24    ->    min(b >> 24, all_ones)
#include "targets/opencl/passes.hpp"

using namespace llvm;

namespace spoke::compiler::opencl {
namespace {

/// Whether it can clear lanes, and has a constant that no shift of its type could have.
bool is_partner(const BinaryOperator &operation) {
  const auto *constant = dyn_cast<ConstantInt>(operation.getOperand(1));
  return is_contained({Instruction::And, Instruction::Mul}, operation.getOpcode()) && constant &&
         constant->getValue().uge(constant->getBitWidth());
}

/// A driver must see through these to make vector accesses.
bool extends_an_index(const BinaryOperator &shift) {
  return shift.getType()->isIntegerTy(64) && is_only_an_index(&shift);
}

/// Those of hidden_all_ones are known by the time that PoCL vectorises. These never are, since it
/// does not know that the product of two neighbours is even.
Value *lasting_ones(IRBuilder<> &builder) {
  Value *count = call_builtin(builder, "get_num_groups", builder.getInt64Ty(), builder.getInt32(0));
  Value *even = builder.CreateMul(count, builder.CreateAdd(count, builder.getInt64(1)));
  return builder.CreateSub(builder.CreateAnd(even, 1), builder.getInt64(1));
}

} // namespace

SetVector<Instruction *> shifts_beside_masks(Function &kernel) {
  const std::vector<BinaryOperator *> operations = all<BinaryOperator>(kernel);
  SmallPtrSet<const Type *, 4> masked_types;
  for (const BinaryOperator *operation : operations)
    if (is_partner(*operation)) masked_types.insert(operation->getType());
  SetVector<Instruction *> shifts;
  for (BinaryOperator *operation : operations)
    if (operation->getOpcode() == Instruction::AShr &&
        masked_types.contains(operation->getType()) && !extends_an_index(*operation))
      shifts.insert(operation);
  return shifts;
}

void pin_paired_shifts(Function &kernel) {
  const SetVector<Instruction *> shifts = shifts_beside_masks(kernel);
  if (shifts.empty()) return;
  IRBuilder<> builder(&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value *all_ones = lasting_ones(builder);
  for (Instruction *shift : shifts) {
    builder.SetInsertPoint(shift);
    Value *result = builder.Insert(shift->clone());
    replace(shift, builder.CreateBinaryIntrinsic(Intrinsic::umin, result,
                                                 builder.CreateTrunc(all_ones, shift->getType())));
  }
}

} // namespace spoke::compiler::opencl
