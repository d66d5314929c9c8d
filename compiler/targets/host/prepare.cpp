// What holds because a work-group runs on one thread of the host.
//
//   call @llvm.trap()                     ->    call @__spoke_trap(&failed_assertions); ret
//   atomicrmw add, in local memory        ->    load, add, store
#include "support/scratch.hpp"
#include "support/traps.hpp"
#include "targets/host/passes.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>
#include <spoke/host_abi.hpp>

using namespace llvm;

namespace spoke::compiler::host {
namespace {

bool has_long_vector(Type *type, const DataLayout &layout) {
  return type->isVectorTy()
             ? layout.getTypeSizeInBits(type) > 128
             : any_of(type->subtypes(), [&](Type *part) { return has_long_vector(part, layout); });
}

/// Returns the bytes for each work-item.
std::uint64_t lay_out_scratch(Function &kernel, const image::kernel_facts &facts) {
  constexpr unsigned most_added = 256;
  const std::uint64_t each = facts.scratch_slot_bytes;
  const bool has_groups = facts.kind == image::kernel_kind::nd_range;
  const unsigned owners = separate_scratch(
      kernel, each && has_groups ? most_added / each : 0, [&](unsigned index, CallInst &owner) {
        IRBuilder<> builder(&owner);
        return call_intrinsic(builder, intrinsic::scratch_region, builder.getPtrTy(),
                              builder.getInt64((index + 1) * each));
      });
  return (owners + 1) * each;
}

/// Packs, and the lanes of an atomic update, go in the order of their ids.
void add_in_turn(CallInst &call) {
  IRBuilder<> builder(&call);
  const std::uint64_t bytes = literal_argument(call, 2);
  const bool is_real = literal_argument(call, 3);
  Type *const word = builder.getIntNTy(8 * bytes);
  Type *const type = !is_real ? word : bytes == 4 ? builder.getFloatTy() : builder.getDoubleTy();
  Value *before = builder.CreateAtomicRMW(
      is_real ? AtomicRMWInst::FAdd : AtomicRMWInst::Add, call.getArgOperand(1),
      builder.CreateBitCast(builder.CreateTrunc(call.getArgOperand(0), word), type), Align(bytes),
      AtomicOrdering::Monotonic);
  replace(&call, builder.CreateZExt(builder.CreateBitCast(before, word), call.getType()));
}

} // namespace

bool is_groups_memory(const Value *object) {
  return is_call_of(object, intrinsic::local_memory) ||
         is_call_of(object, intrinsic::group_scratch) ||
         is_call_of(object, intrinsic::scratch_region);
}

unsigned sub_group_width(const Function &kernel, const image::kernel_facts &facts) {
  // Libraries take the largest size that a device lists for the one that their kernels get.
  constexpr unsigned largest = 32, fastest = 16;
  if (facts.required_sub_group_size) return facts.required_sub_group_size;
  return kernel.hasFnAttribute(shows_width) ? largest : fastest;
}

void prepare(Function &kernel, const image::kernel_facts &facts) {
  // Instruction sets pass those in different registers, and all of them call the one function.
  for (Function &function : *kernel.getParent())
    if (function.hasLocalLinkage() &&
        has_long_vector(function.getFunctionType(), kernel.getDataLayout()))
      force_inline(function);
  fold_calls(kernel, intrinsic::items_share_thread, true);
  fold_calls(kernel, intrinsic::items_in_order, true);
  // A work-group's collectives ask about sub-groups only on other targets.
  if (facts.scratch_slot_bytes) run_passes(kernel, "instsimplify,simplifycfg,adce");
  kernel.addFnAttr(scratch_bytes_attribute, std::to_string(lay_out_scratch(kernel, facts)));
  for (CallInst *call : calls_of(kernel, intrinsic::add_in_turn)) add_in_turn(*call);
  make_items_lone(kernel, facts);
  if (facts.kind == image::kernel_kind::nd_range) {
    if (may_depend_on_width(kernel)) kernel.addFnAttr(shows_width);
    if (may_count_on_lock_step(kernel)) kernel.addFnAttr(runs_in_step);
  }
  for (CallInst *call : calls_of(kernel, intrinsic::at_any_width))
    replace(call, call->getArgOperand(0));
  fold_calls(kernel, intrinsic::sub_group_width, sub_group_width(kernel, facts));
  for (CallInst *call : calls_of(kernel, intrinsic::red_zone))
    call->setCalledFunction(kernel.getParent()->getOrInsertFunction("__asan_poison_memory_region",
                                                                    call->getFunctionType()));
  return_at_traps(kernel, [&](IRBuilderBase &builder) {
    call_intrinsic(builder, intrinsic::trap, builder.getVoidTy(), failure_count(builder, facts));
  });
}

void copy_for_packs(Function &kernel, const image::kernel_facts &facts) {
  if (facts.kind == image::kernel_kind::single_task) return;
  Function &form = *copy_of(kernel);
  form.setName(facts.symbol + ".packs");
  make_form_for_packs(form, facts);
}

void make_form_for_packs(Function &form, const image::kernel_facts &facts) {
  form.addFnAttr(lanes_attribute, std::to_string(sub_group_width(form, facts)));
  fold_calls(form, intrinsic::global_offset, 0);
  for (CallInst *call : all<CallInst>(form)) {
    const intrinsic_row *row = intrinsic_called(call);
    if (!row || row->about != intrinsic_row::subject::position) continue;
    const bool is_local = row->id == intrinsic::local_id || row->id == intrinsic::local_size;
    call->addRangeRetAttr(
        {APInt(64, 0), APInt(64, is_local ? 1U << 15 : host_abi::max_small_extent + 1)});
  }
}

void narrow_scopes(Function &function) {
  for (Instruction *atomic : all(function)) {
    if (!atomic->isAtomic()) continue;
    const bool is_local =
        isa<FenceInst>(atomic)
            ? is_within_work_group(*atomic)
            : is_groups_memory(getUnderlyingObject(atomic->getOperand(isa<StoreInst>(atomic)), 0));
    setAtomicSyncScopeID(atomic, is_local ? SyncScope::SingleThread : SyncScope::System);
  }
}

void drop_needless_atomics(Function &function) {
  for (Instruction *atomic : all(function)) {
    if (getAtomicSyncScopeID(atomic) != SyncScope::SingleThread) continue;
    if (auto *update = dyn_cast<AtomicRMWInst>(atomic))
      lowerAtomicRMWInst(update);
    else if (auto *exchange = dyn_cast<AtomicCmpXchgInst>(atomic))
      lowerAtomicCmpXchgInst(exchange);
    else if (auto *load = dyn_cast<LoadInst>(atomic))
      load->setAtomic(AtomicOrdering::NotAtomic);
  }
}

} // namespace spoke::compiler::host
