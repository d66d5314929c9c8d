// PoCL 7 puts barriers of its own into loops that all work-items run alike, so as to vectorise
// across them. Where such a barrier lies under two conditions, of which the loop's own test is one,
// a group's first work-item may run some code twice. So a kernel that has no barrier, and in which
// that could happen, starts with a test that PoCL believes may differ among work-items. Other
// drivers know that it cannot.
//
//   body    ->    if (get_num_groups(0) == 0) return; body
#include "targets/opencl/passes.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>

using namespace llvm;

namespace spoke::compiler::opencl {

bool has_only_plain_loops(Function &kernel) {
  const LoopInfo loops{DominatorTree(kernel)};
  const PostDominatorTree after(kernel);
  return !loops.empty() && all_of(loops, [&](const Loop *loop) {
    return loop->isInnermost() && loop->getExitingBlock() == loop->getHeader() &&
           after.dominates(loop->getHeader(), &kernel.getEntryBlock());
  });
}

void keep_loops_whole(Function &kernel, const image::kernel_facts &facts) {
  // A range kernel starts with a test of its id.
  if (facts.kind == image::kernel_kind::range || !work_group_barriers(kernel).empty()) return;
  if (facts.kind == image::kernel_kind::nd_range && has_only_plain_loops(kernel)) return;
  BasicBlock &entry = kernel.getEntryBlock();
  for (AllocaInst *variable : all<AllocaInst>(kernel))
    if (variable != &entry.front()) variable->moveBefore(entry.begin());
  Instruction *first = &*entry.getFirstNonPHIOrDbgOrAlloca();
  IRBuilder<> builder(first);
  Value *groups =
      call_builtin(builder, "get_num_groups", builder.getInt64Ty(), builder.getInt32(0));
  ReplaceInstWithInst(SplitBlockAndInsertIfThen(builder.CreateIsNull(groups), first, true),
                      ReturnInst::Create(kernel.getContext()));
}

} // namespace spoke::compiler::opencl
