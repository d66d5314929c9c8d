// A collective ends with a barrier only so that the next may reuse its scratch memory. With memory
// of its own it needs none, unless it can come round to itself without passing another barrier.
//
//   a = own_scratch(); ...; barrier;    ->    a = group_scratch() + offset; ...; barrier;
//   ...; release_scratch(a)                   ...
#include "targets/cuda/passes.hpp"

using namespace llvm;

namespace spoke::compiler::cuda {
namespace {

bool reaches_without_barrier(Instruction &from, const Value &target) {
  SmallPtrSet<BasicBlock *, 16> seen;
  for (SmallVector<Instruction *> open{&from}; !open.empty();)
    for (Instruction *next = open.pop_back_val();
         next && !is_call_of(next, intrinsic::work_group_barrier); next = next->getNextNode()) {
      if (next == &target) return true;
      if (!next->isTerminator()) continue;
      for (BasicBlock *block : successors(next))
        if (seen.insert(block).second) open.push_back(&block->front());
    }
  return false;
}

} // namespace

std::uint64_t separate_scratch(Function &item, const image::kernel_facts &facts) {
  constexpr std::uint64_t largest_block = 1024, most_added = 2048;
  const std::uint64_t slots = largest_block / sub_group_width(facts) + 1;
  // No type is aligned to more than its size.
  const std::uint64_t each = alignTo(slots * facts.scratch_slot_bytes,
                                     std::clamp(bit_floor(facts.scratch_slot_bytes), 16U, 128U));
  const std::vector<CallInst *> owners = calls_of(item, intrinsic::own_scratch),
                                releases = calls_of(item, intrinsic::release_scratch);
  if (owners.size() * each > most_added || !all_of(releases, [&](CallInst *call) {
        return is_contained(owners, call->getArgOperand(0));
      })) {
    share_scratch(item);
    return each;
  }

  for (CallInst *release : releases)
    if (!reaches_without_barrier(*release, *release->getArgOperand(0))) release->eraseFromParent();
  std::uint64_t bytes = each;
  for (CallInst *owner : owners) {
    IRBuilder<> builder(owner);
    Value *base = call_intrinsic(builder, intrinsic::group_scratch, builder.getPtrTy(),
                                 owner->getArgOperand(0));
    replace(owner, builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), base,
                                                      std::exchange(bytes, bytes + each)));
  }
  share_scratch(item);
  return bytes;
}

} // namespace spoke::compiler::cuda
