// A loop whose test sees the same values from its second round on either ends there or never. A
// driver's optimiser makes an endless loop for the second case, and PoCL 3.1 then cuts the kernel
// wrongly at its barriers. So such a loop is made to end in its second round.
//
//   for (i = id; i == 0; i = size) ...    ->    for (i = id, first = true; i == 0 && first;
//                                                    i = size, first = false) ...
#include "targets/opencl/passes.hpp"

#include <llvm/Analysis/LoopInfo.h>

using namespace llvm;

namespace spoke::compiler::opencl {
namespace {

bool is_fixed_after_first_round(const Value *value, const Loop &loop) {
  const auto *carried = dyn_cast<PHINode>(value);
  if (!carried || carried->getParent() != loop.getHeader()) return false;
  SmallPtrSet<const Value *, 2> later;
  for (const Use &incoming : carried->incoming_values())
    if (loop.contains(carried->getIncomingBlock(incoming))) later.insert(incoming);
  return later.size() == 1 && loop.isLoopInvariant(*later.begin());
}

bool settles(const ICmpInst &test, const Loop &loop) {
  return !loop.hasLoopInvariantOperands(&test) && all_of(test.operands(), [&](const Value *each) {
    return loop.isLoopInvariant(each) || is_fixed_after_first_round(each, loop);
  });
}

void end_in_second_round(const Loop &loop, BranchInst &exit) {
  IRBuilder<> builder(&loop.getHeader()->front());
  PHINode *is_first = builder.CreatePHI(builder.getInt1Ty(), 2);
  for (BasicBlock *earlier : predecessors(loop.getHeader()))
    is_first->addIncoming(builder.getInt1(!loop.contains(earlier)), earlier);
  builder.SetInsertPoint(&exit);
  const bool stays_if_true = loop.contains(exit.getSuccessor(0));
  exit.setCondition(
      builder.CreateSelect(is_first, exit.getCondition(), builder.getInt1(!stays_if_true)));
}

} // namespace

void end_settled_loops(Function &kernel) {
  if (work_group_barriers(kernel).empty()) return;
  const LoopInfo loops{DominatorTree(kernel)};
  for (const Loop *loop : loops.getLoopsInPreorder()) {
    BasicBlock *exiting = loop->getExitingBlock();
    auto *exit = exiting ? dyn_cast<BranchInst>(exiting->getTerminator()) : nullptr;
    const auto *test = exit ? dyn_cast<ICmpInst>(exit->getCondition()) : nullptr;
    if (test && settles(*test, *loop)) end_in_second_round(*loop, *exit);
  }
}

} // namespace spoke::compiler::opencl
