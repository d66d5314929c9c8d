#include "support/debugging.hpp"

#include "support/ir.hpp"

#include <llvm/IR/DebugInfo.h>

using namespace llvm;

namespace spoke::compiler {

bool is_users_file(StringRef file) {
  return !file.empty() && !file.contains("include/sycl/") && !file.contains("include/spoke/") &&
         !file.contains("include/c++/");
}

const DILocation *users_position(const DILocation *position) {
  while (position && (position->getLine() == 0 || !is_users_file(position->getFilename())))
    position = position->getInlinedAt();
  return position;
}

void expose_local_types(Module &module) {
  constexpr unsigned scope_operand = 1;
  DebugInfoFinder finder;
  finder.processModule(module);
  for (DIType *type : finder.types())
    if (isa<DICompositeType>(type) && type->isDistinct() &&
        isa_and_nonnull<DILocalScope>(type->getScope()))
      type->replaceOperandWith(scope_operand, nullptr);
}

void keep_in_memory(AllocaInst &variable) {
  for (User *user : variable.users()) {
    if (auto *load = dyn_cast<LoadInst>(user)) load->setVolatile(true);
    if (auto *store = dyn_cast<StoreInst>(user); store && store->getPointerOperand() == &variable)
      store->setVolatile(true);
  }
  // After all the variables, since only those at the start of a function are inlined as they are.
  IRBuilder<> builder(&*variable.getFunction()->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  if (builder.GetInsertPoint()->getParent() != variable.getParent() ||
      !variable.comesBefore(&*builder.GetInsertPoint()))
    builder.SetInsertPoint(variable.getNextNode());
  call_named(builder, keeping_call, builder.getVoidTy(), &variable);
}

void release_variables(Module &module) {
  for (CallInst *call : calls_of(module, keeping_call)) call->eraseFromParent();
}

} // namespace spoke::compiler
