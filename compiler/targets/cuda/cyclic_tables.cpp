// PTX cannot name a variable before its definition has ended, so no table may point into itself,
// even through others. Such a table starts empty, and the first work-items copy its contents in.
//
//   @a = constant [@a]    ->    @a = global [null], @contents = constant [@a]
//                               kernel: if (!@ready) { @a = @contents; @ready = true }
#include "targets/cuda/passes.hpp"

using namespace llvm;

namespace spoke::compiler::cuda {
namespace {

/// Finds tables, one of which lies on every cycle.
class cycle_finder {
public:
  void visit(Constant &constant) {
    if (isa<ConstantData, Function>(constant) || finished_.contains(&constant)) return;
    auto *table = dyn_cast<GlobalVariable>(&constant);
    if (table && !started_.insert(table).second) {
      found.insert(table);
      return;
    }
    for (Value *operand : constant.operands()) visit(*cast<Constant>(operand));
    finished_.insert(&constant);
  }

  SetVector<GlobalVariable *> found;

private:
  SmallPtrSet<Constant *, 32> started_, finished_;
};

} // namespace

void fill_cyclic_tables(unit &code) {
  Module &module = code.ir;
  cycle_finder cycles;
  for (GlobalVariable &table : module.globals()) cycles.visit(table);
  if (cycles.found.empty()) return;
  // A function that read only constants counted as reading nothing.
  for (Function &function : module)
    if (!function.isDeclaration()) function.removeFnAttr(Attribute::Memory);

  IRBuilder<> builder(&*code.kernel().getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  const SyncScope::ID device = module.getContext().getOrInsertSyncScopeID("device");
  auto *ready =
      new GlobalVariable(module, builder.getInt32Ty(), false, GlobalValue::InternalLinkage,
                         builder.getInt32(0), "tables.ready");
  LoadInst *state = builder.CreateLoad(builder.getInt32Ty(), ready);
  state->setAtomic(AtomicOrdering::Acquire, device);
  builder.SetInsertPoint(
      SplitBlockAndInsertIfThen(builder.CreateIsNull(state), builder.GetInsertPoint(), false));
  // Work-items that race here write the same bytes.
  for (GlobalVariable *table : cycles.found) {
    Type *type = table->getValueType();
    const Align alignment = module.getDataLayout().getPreferredAlign(table);
    auto *contents = new GlobalVariable(module, type, true, GlobalValue::InternalLinkage,
                                        table->getInitializer(), "tables.contents");
    contents->setAlignment(alignment);
    table->setAlignment(alignment);
    table->setInitializer(Constant::getNullValue(type));
    table->setConstant(false);
    builder.CreateMemCpy(table, alignment, contents, alignment,
                         module.getDataLayout().getTypeAllocSize(type));
  }
  builder.CreateStore(builder.getInt32(1), ready)->setAtomic(AtomicOrdering::Release, device);
}

} // namespace spoke::compiler::cuda
