// LLVM may compute a value whose overflow is harmless, since nothing depends on it or it is frozen.
// OpenCL C and SPIR-V have neither poison nor freeze, so such values become defined.
//
//   select %c, (add nsw %a, %b), 0    ->    select %c, (add %a, %b), 0
//   freeze (shl %a, %n)               ->    shl %a, (%n & 31)
#include "targets/opencl/passes.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Support/KnownBits.h>

using namespace llvm;

namespace spoke::compiler::opencl {
namespace {

/// LLVM's own analysis stops at a phi, and so misses the test at the top of a loop.
bool must_not_be_poison(const Instruction &step) {
  const BasicBlock *block = step.getParent(), *next = block->getSingleSuccessor();
  const auto is_tested_there = [&](const User *user) {
    const auto *choice = dyn_cast<PHINode>(user);
    return choice && choice->getParent() == next &&
           choice->getIncomingValueForBlock(block) == &step && programUndefinedIfPoison(choice);
  };
  return programUndefinedIfPoison(&step) ||
         (any_of(step.users(), is_tested_there) &&
          isGuaranteedToTransferExecutionToSuccessor(step.getIterator(), block->end()));
}

} // namespace

void drop_poison(Function &kernel) {
  for (Instruction *instruction : all(kernel)) {
    if (!instruction->getType()->isIntOrIntVectorTy() ||
        !(instruction->hasPoisonGeneratingAnnotations() || instruction->isShift()))
      continue;
    // What is left tells the driver that an index or a loop's counter does not wrap.
    if (must_not_be_poison(*instruction)) continue;
    instruction->dropPoisonGeneratingAnnotations();
    const unsigned bits = instruction->getType()->getScalarSizeInBits();
    if (!instruction->isShift() || !has_single_bit(bits)) continue;
    Value *distance = instruction->getOperand(1);
    if (computeKnownBits(distance, kernel.getDataLayout()).getMaxValue().uge(bits))
      instruction->setOperand(1, IRBuilder<>(instruction).CreateAnd(distance, bits - 1));
  }
}

void drop_hints(Function &kernel) {
  for (FreezeInst *freeze : all<FreezeInst>(kernel)) replace(freeze, freeze->getOperand(0));
  for (Instruction &instruction : instructions(kernel)) {
    instruction.dropUnknownNonDebugMetadata();
    for (Use &operand : instruction.operands())
      if (isa<UndefValue>(operand)) operand = Constant::getNullValue(operand->getType());
  }
}

} // namespace spoke::compiler::opencl
