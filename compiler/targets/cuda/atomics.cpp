// LLVM 22 writes every atomicrmw as a relaxed one of device scope, and refuses ordered loads and
// stores before sm_70.
//
//   atomicrmw add %p acq_rel    ->    fence release; atom.sys.add [%p]; fence acquire
#include "support/atomics.hpp"
#include "targets/cuda/passes.hpp"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;

namespace spoke::compiler::cuda {
namespace {

constexpr unsigned first_with_scopes = 60, first_with_orders = 70;

void add_fence(IRBuilder<> &builder, AtomicOrdering order, const Instruction &like, unsigned sm) {
  if (sm >= first_with_orders)
    builder.CreateFence(order, *getAtomicSyncScopeID(&like));
  else
    builder.CreateIntrinsic(scope_name(like).empty()       ? Intrinsic::nvvm_membar_sys
                            : scope_name(like) == "device" ? Intrinsic::nvvm_membar_gl
                                                           : Intrinsic::nvvm_membar_cta,
                            {});
}

/// PTX's name for the operation and its type, or nothing if it has none.
std::string ptx_operation(const AtomicRMWInst &update) {
  const unsigned bits = update.getType()->getPrimitiveSizeInBits();
  if ((bits != 32 && bits != 64) || update.getType()->isVectorTy()) return "";
  const std::string size = std::to_string(bits);
  switch (update.getOperation()) {
  case AtomicRMWInst::Add: return "add.u" + size;
  case AtomicRMWInst::FAdd: return "add.f" + size;
  case AtomicRMWInst::And: return "and.b" + size;
  case AtomicRMWInst::Or: return "or.b" + size;
  case AtomicRMWInst::Xor: return "xor.b" + size;
  case AtomicRMWInst::Xchg: return "exch.b" + size;
  case AtomicRMWInst::Min: return "min.s" + size;
  case AtomicRMWInst::Max: return "max.s" + size;
  case AtomicRMWInst::UMin: return "min.u" + size;
  case AtomicRMWInst::UMax: return "max.u" + size;
  default: return "";
  }
}

void give_system_scope(AtomicRMWInst &update) {
  IRBuilder<> builder(&update);
  if (update.getOperation() == AtomicRMWInst::Sub) {
    update.setOperation(AtomicRMWInst::Add);
    update.setOperand(1, builder.CreateNeg(update.getValOperand()));
  }
  const std::string operation = ptx_operation(update);
  if (operation.empty()) return expand_to_swaps(update); // whose scope LLVM keeps
  Type *type = update.getType();
  const std::string kind = type->isFloatTy()       ? "f"
                           : type->isDoubleTy()    ? "d"
                           : type->isIntegerTy(32) ? "r"
                                                   : "l";
  InlineAsm *text = InlineAsm::get(FunctionType::get(type, {builder.getPtrTy(), type}, false),
                                   "atom.sys." + operation + " $0, [$1], $2;",
                                   "=" + kind + ",l," + kind + ",~{memory}", true);
  Value *address = builder.CreateAddrSpaceCast(update.getPointerOperand(), builder.getPtrTy());
  replace(&update, builder.CreateCall(text, {address, update.getValOperand()}));
}

/// PTX has no atomics on private memory, which no other work-item can see anyway.
bool make_plain_if_private(Instruction &atomic) {
  if (!all_of(objects_of(atomic.getOperand(isa<StoreInst>(atomic))), IsaPred<AllocaInst>))
    return false;
  if (auto *update = dyn_cast<AtomicRMWInst>(&atomic)) return lowerAtomicRMWInst(update);
  if (auto *swap = dyn_cast<AtomicCmpXchgInst>(&atomic)) return lowerAtomicCmpXchgInst(swap);
  if (auto *load = dyn_cast<LoadInst>(&atomic)) load->setAtomic(AtomicOrdering::NotAtomic);
  if (auto *store = dyn_cast<StoreInst>(&atomic)) store->setAtomic(AtomicOrdering::NotAtomic);
  return true;
}

void lower(Instruction &atomic, unsigned sm) {
  const bool is_fence = isa<FenceInst>(atomic);
  if (!is_fence && make_plain_if_private(atomic)) return;
  const bool is_shared =
      !is_fence && atomic.getOperand(isa<StoreInst>(atomic))->getType()->getPointerAddressSpace() ==
                       shared_space;
  if (is_within_work_group(atomic) || is_shared)
    setAtomicSyncScopeID(&atomic, atomic.getContext().getOrInsertSyncScopeID("block"));
  IRBuilder<> builder(&atomic);
  if (is_fence) {
    add_fence(builder, cast<FenceInst>(atomic).getOrdering(), atomic, sm);
    atomic.eraseFromParent();
    return;
  }
  const bool is_update = isa<AtomicRMWInst, AtomicCmpXchgInst>(atomic);
  if (!is_update && sm >= first_with_orders) return;

  const AtomicOrdering order = relax(atomic);
  const bool is_total = order == AtomicOrdering::SequentiallyConsistent;
  if (isReleaseOrStronger(order))
    add_fence(builder, is_total ? order : AtomicOrdering::AcquireRelease, atomic, sm);
  builder.SetInsertPoint(atomic.getNextNode());
  if (isAcquireOrStronger(order)) add_fence(builder, AtomicOrdering::AcquireRelease, atomic, sm);
  // Programs also use the device's scope to synchronise with the host over shared memory, where the
  // GPU would then lose updates. Relaxed updates, which must be fast, are left as they are.
  if (sm < first_with_scopes ||
      (is_update && scope_name(atomic) == "device" && isStrongerThanMonotonic(order)))
    setAtomicSyncScopeID(&atomic, SyncScope::System);
  if (auto *update = dyn_cast<AtomicRMWInst>(&atomic);
      update && sm >= first_with_scopes && scope_name(atomic).empty())
    give_system_scope(*update);
}

} // namespace

bool gains_from_pascal(Module &module) {
  return any_of(all(module), IsaPred<AtomicRMWInst, AtomicCmpXchgInst>);
}

void lower_atomics(Module &module, unsigned sm) {
  for (Instruction *instruction : all(module))
    if (instruction->isAtomic()) lower(*instruction, sm);
}

} // namespace spoke::compiler::cuda
