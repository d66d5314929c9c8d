#include "support/scratch.hpp"

using namespace llvm;

namespace spoke::compiler {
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

void share_scratch(Function &function) {
  for (CallInst *call : all<CallInst>(function)) {
    IRBuilder<> builder(call);
    if (is_call_of(call, intrinsic::own_scratch))
      replace(call, call_intrinsic(builder, intrinsic::group_scratch, call->getType(),
                                   call->getArgOperand(0)));
    else if (is_call_of(call, intrinsic::release_scratch)) {
      call_barrier(builder);
      call->eraseFromParent();
    }
  }
}

unsigned separate_scratch(Function &function, unsigned most,
                          function_ref<Value *(unsigned, CallInst &)> place) {
  const std::vector<CallInst *> owners = calls_of(function, intrinsic::own_scratch),
                                releases = calls_of(function, intrinsic::release_scratch);
  const bool separates = owners.size() <= most && all_of(releases, [&](CallInst *call) {
                           return is_contained(owners, call->getArgOperand(0));
                         });
  if (separates) {
    for (CallInst *release : releases)
      if (!reaches_without_barrier(*release, *release->getArgOperand(0)))
        release->eraseFromParent();
    for (const auto &[index, owner] : enumerate(owners)) replace(owner, place(index, *owner));
  }
  share_scratch(function);
  return separates ? owners.size() : 0;
}

} // namespace spoke::compiler
