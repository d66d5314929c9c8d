// Leaves relaxed atomics on integers, between fences, with the scope of the work-group or the
// device. No GPU claims a wider scope, and on a CPU the device's is the system's.
//
//   load atomic float acquire    ->    bitcast (load atomic i32 monotonic); fence acq_rel
//   atomicrmw fadd               ->    a loop of compare-and-swap, unless the driver adds reals
#include "support/atomics.hpp"
#include "targets/opencl/passes.hpp"

using namespace llvm;

namespace spoke::compiler::opencl {
namespace {

Type *word_for(const Instruction &atomic, Type *type) {
  return Type::getIntNTy(type->getContext(), atomic.getDataLayout().getTypeSizeInBits(type));
}

/// OpenCL's atomics have 32 or 64 bits, and no device tears a narrower access.
template <typename Access> void keep_atomic_if_wide(Access &access, const Type *word) {
  if (word->getIntegerBitWidth() >= 32) return;
  access.setAtomic(AtomicOrdering::NotAtomic);
  access.setVolatile(true);
}

void make_integer(LoadInst &load) {
  IRBuilder<> builder(&load);
  LoadInst *bits = builder.CreateAlignedLoad(
      word_for(load, load.getType()), load.getPointerOperand(), load.getAlign(), load.isVolatile());
  bits->setAtomic(load.getOrdering(), load.getSyncScopeID());
  keep_atomic_if_wide(*bits, bits->getType());
  replace(&load, builder.CreateBitOrPointerCast(bits, load.getType()));
}

void make_integer(StoreInst &store) {
  Type *word = word_for(store, store.getValueOperand()->getType());
  store.setOperand(0, IRBuilder<>(&store).CreateBitOrPointerCast(store.getValueOperand(), word));
  keep_atomic_if_wide(store, word);
}

void make_integer(AtomicCmpXchgInst &swap) {
  Type *type = swap.getCompareOperand()->getType();
  if (type->isIntegerTy()) return;
  IRBuilder<> builder(&swap);
  Value *expected = builder.CreatePtrToInt(swap.getCompareOperand(), word_for(swap, type));
  Value *bits = builder.CreateAtomicCmpXchg(
      swap.getPointerOperand(), expected,
      builder.CreatePtrToInt(swap.getNewValOperand(), expected->getType()), swap.getAlign(),
      AtomicOrdering::Monotonic, AtomicOrdering::Monotonic, swap.getSyncScopeID());
  Value *pair = builder.CreateInsertValue(
      PoisonValue::get(swap.getType()),
      builder.CreateIntToPtr(builder.CreateExtractValue(bits, 0), type), 0);
  replace(&swap, builder.CreateInsertValue(pair, builder.CreateExtractValue(bits, 1), 1));
}

void expand(Instruction &atomic) {
  const SyncScope::ID scope = atomic.getContext().getOrInsertSyncScopeID(
      is_within_work_group(atomic) ? "workgroup" : "device");
  setAtomicSyncScopeID(&atomic, scope);
  if (isa<FenceInst>(atomic)) return;
  IRBuilder<> builder(&atomic);
  const AtomicOrdering order = relax(atomic);
  const AtomicOrdering fence =
      order == AtomicOrdering::SequentiallyConsistent ? order : AtomicOrdering::AcquireRelease;
  if (isReleaseOrStronger(order)) builder.CreateFence(fence, scope);
  builder.SetInsertPoint(atomic.getNextNode());
  if (isAcquireOrStronger(order)) builder.CreateFence(fence, scope);
  if (auto *load = dyn_cast<LoadInst>(&atomic)) return make_integer(*load);
  if (auto *store = dyn_cast<StoreInst>(&atomic)) return make_integer(*store);
  if (auto *swap = dyn_cast<AtomicCmpXchgInst>(&atomic)) return make_integer(*swap);
  if (is_real_sum(&atomic) && atomic.getFunction()->hasFnAttribute(adds_reals)) return;
  auto &update = cast<AtomicRMWInst>(atomic);
  if (!update.getType()->isIntegerTy() || update.getOperation() == AtomicRMWInst::Nand ||
      update.getOperation() > AtomicRMWInst::UMin)
    expand_to_swaps(update);
}

/// The values of SPIR-V's Scope and Memory Semantics.
enum spirv_operand : std::uint16_t {
  device_scope = 1,
  work_group_scope = 2,
  relaxed = 0,
  acquire_release = 0x8,
  sequentially_consistent = 0x10,
  local_and_global_memory = 0x300
};

} // namespace

void expand_atomics(Function &kernel) {
  for (Instruction *instruction : all(kernel))
    if (instruction->isAtomic()) expand(*instruction);
}

void spell_atomics_for_spirv(Function &kernel) {
  for (Instruction *atomic : all(kernel)) {
    if (!atomic->isAtomic() || isa<AtomicRMWInst, AtomicCmpXchgInst>(atomic)) continue;
    IRBuilder<> builder(atomic);
    Value *scope =
        builder.getInt32(is_within_work_group(*atomic) ? work_group_scope : device_scope);
    if (auto *fence = dyn_cast<FenceInst>(atomic)) {
      const bool is_total = fence->getOrdering() == AtomicOrdering::SequentiallyConsistent;
      call_builtin(
          builder, "__spirv_MemoryBarrier", builder.getVoidTy(),
          {scope, builder.getInt32(local_and_global_memory |
                                   (is_total ? sequentially_consistent : acquire_release))});
      fence->eraseFromParent();
      continue;
    }
    Value *address = getLoadStorePointerOperand(atomic);
    assert(getLoadStoreType(atomic)->isIntegerTy() && "expand_atomics has run");
    const char *word = getLoadStoreType(atomic)->isIntegerTy(32) ? "j" : "m";
    const std::string parameters =
        "PU3AS" + std::to_string(address->getType()->getPointerAddressSpace()) + word + "jj";
    CallInst *call =
        isa<LoadInst>(atomic)
            ? call_named(builder, "_Z18__spirv_AtomicLoad" + parameters, atomic->getType(),
                         {address, scope, builder.getInt32(relaxed)})
            : call_named(builder, "_Z19__spirv_AtomicStore" + parameters + word, atomic->getType(),
                         {address, scope, builder.getInt32(relaxed), atomic->getOperand(0)});
    call->getCalledFunction()->setCallingConv(CallingConv::SPIR_FUNC);
    call->setCallingConv(CallingConv::SPIR_FUNC);
    replace(atomic, call);
  }
}

} // namespace spoke::compiler::opencl
