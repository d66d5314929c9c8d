// A `range` kernel has no work-groups on the host, yet libraries ask for their group there: Kokkos'
// atomics vote within the sub-group. Each work-item is then a whole work-group by itself.
//
//   ballot(c), local_size(0), group_id(0)    ->    c, 1, global_id(0)
#include "targets/host/passes.hpp"

#include <spoke/host_abi.hpp>

using namespace llvm;

namespace spoke::compiler::host {
namespace {

/// Null for an intrinsic that means the same in every kernel.
Value *answer_alone(CallInst &call, intrinsic question) {
  IRBuilder<> builder(&call);
  switch (question) {
  case intrinsic::local_id:
  case intrinsic::lane_id:
  case intrinsic::sub_group_id: return ConstantInt::get(call.getType(), 0);
  case intrinsic::local_size:
  case intrinsic::sub_group_width:
  case intrinsic::sub_group_size:
  case intrinsic::sub_group_count: return ConstantInt::get(call.getType(), 1);
  case intrinsic::group_id:
    return call_intrinsic(builder, intrinsic::global_id, call.getType(), call.getArgOperand(0));
  case intrinsic::group_count:
    return call_intrinsic(builder, intrinsic::global_size, call.getType(), call.getArgOperand(0));
  case intrinsic::shuffle:
  case intrinsic::ballot: return builder.CreateZExt(call.getArgOperand(0), call.getType());
  default: return nullptr;
  }
}

} // namespace

void make_items_lone(Function &kernel, const image::kernel_facts &facts) {
  if (facts.kind == image::kernel_kind::nd_range) return;
  if (const std::vector<CallInst *> uses = calls_of(kernel, intrinsic::group_scratch);
      !uses.empty()) {
    IRBuilder<> builder(&kernel.getEntryBlock().front());
    AllocaInst *slots = builder.CreateAlloca(
        ArrayType::get(builder.getInt8Ty(), std::uint64_t{2} * facts.scratch_slot_bytes));
    slots->setAlignment(Align(host_abi::memory_alignment));
    for (CallInst *use : uses) replace(use, slots);
  }
  for (CallInst *call : all<CallInst>(kernel)) {
    const intrinsic_row *row = intrinsic_called(call);
    if (!row) continue;
    if (row->id == intrinsic::work_group_barrier || row->id == intrinsic::sub_group_barrier)
      call->eraseFromParent();
    else if (Value *answer = answer_alone(*call, row->id))
      replace(call, answer);
  }
}

} // namespace spoke::compiler::host
