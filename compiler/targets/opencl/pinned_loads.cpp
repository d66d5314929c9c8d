// PoCL 7 cuts a kernel at its barriers, and at barriers of its own that it puts into loops. Where a
// value is used beyond a cut, it computes it again there, loads included, even though the memory
// may have changed:
//
//   x = tile[i]; barrier(); tile[j] = y; barrier(); out[i] = x;      stores the new tile[i]
//
// It neither repeats a call nor what is passed to one. So such a load goes through a call that
// changes nothing, which PoCL finds out when it knows the work-group's size, and has made its cuts.
//
//   x = tile[i]    ->    x = min(tile[i], all_ones)
//
// Other drivers are told that they are all ones, and drop the call: in the source by a macro, and
// in SPIR-V by a specialization constant.
#include "targets/opencl/passes.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <spoke/opencl_abi.hpp>

using namespace llvm;

namespace spoke::compiler::opencl {
namespace {

/// A bit for each address space.
using spaces = unsigned;

spaces space_of(const Value *address) { return 1U << address->getType()->getPointerAddressSpace(); }

spaces written_by(const Instruction &instruction) {
  if (const auto *store = dyn_cast<StoreInst>(&instruction))
    return space_of(store->getPointerOperand());
  return isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction) ? space_of(instruction.getOperand(0))
                                                            : 0;
}

/// For each block, what may be written once it has ended.
DenseMap<const BasicBlock *, spaces> written_after_blocks(Function &kernel) {
  DenseMap<const BasicBlock *, spaces> own, after;
  for (const Instruction &instruction : instructions(kernel))
    own[instruction.getParent()] |= written_by(instruction);
  for (bool has_changed = true; std::exchange(has_changed, false);)
    for (const BasicBlock *block : post_order(&kernel)) {
      spaces later = 0;
      for (const BasicBlock *next : successors(block))
        later |= own.lookup(next) | after.lookup(next);
      has_changed |= std::exchange(after[block], later) != later;
    }
  return after;
}

bool is_exposed(const LoadInst &load, spaces written_later) {
  // A parameter in global memory holds the kernel's arguments or its constants.
  const Value *address = load.getPointerOperand();
  if (load.getPointerAddressSpace() == global_space &&
      isa<Argument>(getUnderlyingObject(address, 0)))
    return false;
  const auto is_call_already = [](const User *user) {
    return callee_name(user).starts_with("llvm.fmuladd.");
  };
  return load.isSimple() && (written_later & space_of(address)) &&
         !all_of(load.users(), is_call_already);
}

/// The driver's optimiser moves arithmetic towards its uses, and turns branches and private
/// variables into values. So a load is safe only if all that comes of it is stored in shared memory
/// before the next barrier or branch.
std::vector<LoadInst *> find_exposed_loads(Function &kernel) {
  const DenseMap<const BasicBlock *, spaces> written_after = written_after_blocks(kernel);
  const std::vector<CallInst *> barriers = work_group_barriers(kernel);
  const SmallPtrSet<const Instruction *, 16> is_barrier(from_range, barriers);
  std::vector<LoadInst *> loads;
  for (BasicBlock &block : kernel) {
    spaces written_later = written_after.lookup(&block);
    SmallPtrSet<const User *, 32> used_up;
    for (Instruction &instruction : drop_begin(reverse(block))) {
      if (is_barrier.contains(&instruction)) used_up.clear();
      const spaces written = written_by(instruction);
      written_later |= written;
      if (written == 1U << private_space || isa<PHINode>(instruction)) continue;
      if (all_of(instruction.users(), [&](const User *user) { return used_up.contains(user); }))
        used_up.insert(&instruction);
      else if (auto *load = dyn_cast<LoadInst>(&instruction);
               load && is_exposed(*load, written_later))
        loads.push_back(load);
    }
  }
  return loads;
}

/// The load itself must be the call's argument, so it becomes one of an integer.
void pin(LoadInst &load, Value *all_ones) {
  IRBuilder<> builder(&load);
  Type *type = builder.getIntNTy(load.getDataLayout().getTypeSizeInBits(load.getType()));
  Value *bits = builder.CreateAlignedLoad(type, load.getPointerOperand(), load.getAlign());
  Value *same =
      builder.CreateBinaryIntrinsic(Intrinsic::umin, bits, builder.CreateTrunc(all_ones, type));
  replace(&load, builder.CreateBitOrPointerCast(same, load.getType()));
}

} // namespace

void pin_loads(Function &kernel) {
  // Other kernels are never cut; see whole_loops.cpp.
  if (work_group_barriers(kernel).empty() && !has_only_plain_loops(kernel)) return;
  const std::vector<LoadInst *> loads = find_exposed_loads(kernel);
  if (loads.empty()) return;
  Value *all_ones = hidden_all_ones(kernel);
  for (LoadInst *load : loads) pin(*load, all_ones);
}

void spell_pins_for_spirv(Function &kernel) {
  const std::vector<MinMaxIntrinsic *> pins = all<MinMaxIntrinsic>(kernel);
  if (pins.empty()) return;
  IRBuilder<> builder(&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value *known_ones =
      call_builtin(builder, "__spirv_SpecConstant", builder.getInt64Ty(),
                   {builder.getInt32(opencl_abi::known_ones_id), builder.getInt64(-1)});
  for (MinMaxIntrinsic *call : pins) {
    builder.SetInsertPoint(call);
    Value *loaded = call->getLHS();
    Value *all_ones =
        builder.CreateOr(call->getRHS(), builder.CreateTrunc(known_ones, call->getType()));
    replace(call, builder.CreateSelect(builder.CreateICmpULT(loaded, all_ones), loaded, all_ones));
  }
}

} // namespace spoke::compiler::opencl
