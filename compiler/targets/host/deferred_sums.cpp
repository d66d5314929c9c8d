// An atomic addition costs tens of cycles, and far more when threads contend for its line. If
// nothing in the kernel can see when it happens, the thread sums up what it has for each place, and
// adds that when it ends its share of the work. Floats would round otherwise, so they are left.
//
//   atomicrmw add bin, 1    ->    call @__spoke_add_later(bin, 1, 4)
#include "targets/host/passes.hpp"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace spoke::compiler::host {
namespace {

/// In global memory, which is where the arguments point.
bool is_plain_sum(const Instruction &instruction) {
  const auto *update = dyn_cast<AtomicRMWInst>(&instruction);
  return update && update->use_empty() && !update->isVolatile() &&
         is_contained({AtomicRMWInst::Add, AtomicRMWInst::Sub}, update->getOperation()) &&
         update->getOrdering() == AtomicOrdering::Monotonic &&
         offset_in_arguments(getUnderlyingObject(update->getPointerOperand(), 0)) &&
         (update->getType()->isIntegerTy(32) || update->getType()->isIntegerTy(64));
}

/// With any of these, another work-item could wait for a sum, or learn that it has been made.
bool may_signal(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return instruction.isVolatile() || (call && !call->getCalledFunction()->isDeclaration()) ||
         (instruction.isAtomic() && !is_plain_sum(instruction) &&
          getAtomicSyncScopeID(&instruction) != SyncScope::SingleThread);
}

bool may_reach_global_memory(const Instruction &instruction) {
  if (!instruction.mayReadOrWriteMemory() || is_plain_sum(instruction)) return false;
  const auto is_elsewhere = [](const Value *address) {
    const Value *object = getUnderlyingObject(address, 0);
    return isa<AllocaInst, Argument, Function>(object) || is_groups_memory(object);
  };
  if (const Value *address = getLoadStorePointerOperand(&instruction))
    return !is_elsewhere(address);
  return any_of(instruction.operand_values(), [&](const Value *operand) {
    return operand->getType()->isPtrOrPtrVectorTy() && !is_elsewhere(operand);
  });
}

} // namespace

void defer_sums(Function &form) {
  if (!is_form(form) || form.hasFnAttribute(runs_in_step) || any_of(instructions(form), may_signal))
    return;
  std::vector<AtomicRMWInst *> sums = all<AtomicRMWInst>(form);
  erase_if(sums, [](AtomicRMWInst *update) { return !is_plain_sum(*update); });
  // The work-item itself, or its group after a barrier, may read a sum by any name.
  df_iterator_default_set<BasicBlock *> seen;
  for (AtomicRMWInst *sum : sums) {
    if (std::any_of(sum->getIterator(), sum->getParent()->end(), may_reach_global_memory)) return;
    for (BasicBlock *next : successors(sum->getParent()))
      for (BasicBlock *block : depth_first_ext(next, seen))
        if (any_of(*block, may_reach_global_memory)) return;
  }

  for (AtomicRMWInst *sum : sums) {
    IRBuilder<> builder(sum);
    Value *amount = builder.CreateZExt(sum->getValOperand(), builder.getInt64Ty());
    if (sum->getOperation() == AtomicRMWInst::Sub) amount = builder.CreateNeg(amount);
    call_intrinsic(builder, intrinsic::add_later, builder.getVoidTy(),
                   {sum->getPointerOperand(), amount,
                    builder.getInt32(sum->getType()->getIntegerBitWidth() / 8)});
    sum->eraseFromParent();
    form.addFnAttr(defers_sums);
  }
}

} // namespace spoke::compiler::host
