// Leaves no structure as a value, and no address in a constant.
//
//   phi { i64, float }                   ->  a phi for each member
//   const char *const names[] = {...}    ->  a private array that the kernel fills
#include "targets/opencl/passes.hpp"

#include <llvm/IR/ReplaceConstant.h>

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

void copy_tables_of_addresses(Function &kernel) {
  BasicBlock &entry = kernel.getEntryBlock();
  std::vector<std::pair<GlobalVariable *, AllocaInst *>> copies;
  for (GlobalVariable &table : kernel.getParent()->globals())
    if (table.hasInitializer() && table.getInitializer()->needsRelocation()) {
      copies.emplace_back(&table, IRBuilder<>(&entry.front()).CreateAlloca(table.getValueType()));
      copies.back().second->setAlignment(table.getPointerAlignment(kernel.getDataLayout()));
    }
  IRBuilder<> builder(&*entry.getFirstNonPHIOrDbgOrAlloca());
  const auto fill = [&](const auto &self, Value *address, Constant *value) -> void {
    Type *type = value->getType();
    if (!type->isAggregateType()) builder.CreateAlignedStore(value, address, Align(1));
    for (unsigned index = 0; type->isAggregateType() && value->getAggregateElement(index); ++index)
      self(self, builder.CreateConstInBoundsGEP2_32(type, address, 0, index),
           value->getAggregateElement(index));
  };
  for (const auto &[table, copy] : copies) {
    fill(fill, copy, table->getInitializer());
    table->setInitializer(nullptr);
  }
  for (const auto &[table, copy] : copies) {
    table->removeDeadConstantUsers();
    convertUsersOfConstantsToInstructions(table);
    table->replaceUsesWithIf(copy, [](Use &use) { return isa<Instruction>(use.getUser()); });
    table->setLinkage(GlobalValue::ExternalLinkage);
  }
}

} // namespace spoke::compiler::opencl
