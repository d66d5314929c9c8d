// Leaves no structure as a value.
//
//   phi { i64, float }    ->    a phi for each member
#include "targets/opencl/passes.hpp"

using namespace llvm;

namespace spoke::compiler::opencl {

void split_aggregates(Function &kernel) {
  // SROA splits whatever passes through a variable.
  for (Instruction *instruction : all(kernel)) {
    if (!instruction->getType()->isAggregateType()) continue;
    if (auto *phi = dyn_cast<PHINode>(instruction)) {
      DemotePHIToStack(phi);
    } else if (isa<FreezeInst>(instruction)) {
      replace(instruction, instruction->getOperand(0));
    } else if (auto *select = dyn_cast<SelectInst>(instruction)) {
      Value *variable =
          IRBuilder<>(&kernel.getEntryBlock().front()).CreateAlloca(select->getType());
      IRBuilder<>(select).CreateStore(select->getFalseValue(), variable);
      IRBuilder<>(SplitBlockAndInsertIfThen(select->getCondition(), select, false))
          .CreateStore(select->getTrueValue(), variable);
      replace(select, IRBuilder<>(select).CreateLoad(select->getType(), variable));
    }
  }
  run_passes(kernel, "sroa,instsimplify,dce");
}

} // namespace spoke::compiler::opencl
