// Items that run in step take turns at each instruction. But the stores of one item's members can
// become one wide store only if no other item's stand between them, since those might overlap.
//
//   p->x = a0; q->x = a1; p->y = b0; q->y = b1;
//     ->  p->x = a0; p->y = b0; q->x = a1; q->y = b1;
#include "targets/gpu/passes.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <spoke/gpu_abi.hpp>

using namespace llvm;

namespace spoke::compiler::gpu {
namespace {

/// Null unless it is a plain store.
const Value *base_of_store(const Instruction &instruction) {
  const auto *store = dyn_cast<StoreInst>(&instruction);
  std::int64_t offset = 0;
  return store && store->isSimple()
             ? GetPointerBaseWithConstantOffset(store->getPointerOperand(), offset,
                                                store->getDataLayout())
             : nullptr;
}

} // namespace

std::vector<store_run> runs_of_stores(Function &item) {
  std::vector<store_run> runs;
  for (BasicBlock &block : item) {
    const Value *last_base = nullptr;
    for (Instruction &each : block) {
      if (!each.mayReadFromMemory() && !each.mayHaveSideEffects()) continue;
      const Value *base = base_of_store(each);
      if (base && base != last_base) runs.emplace_back();
      if (base) runs.back().push_back(&each);
      last_base = base;
    }
  }
  erase_if(runs, [](const store_run &run) { return run.size() == 1; });
  return runs;
}

void keep_together(const store_run &run, function_ref<Value *(Instruction *, unsigned)> copy_for) {
  auto *last = cast<Instruction>(copy_for(run.back(), gpu_abi::coarse_items - 1));
  const auto end = std::next(last->getIterator());
  for (unsigned item = 0; item < gpu_abi::coarse_items; ++item)
    for (Instruction *store : run) cast<Instruction>(copy_for(store, item))->moveBefore(end);
}

} // namespace spoke::compiler::gpu
