// Finds the kernels that might never end in packs. Lanes that leave a loop stand still until the
// last one has, so a lane that has won a lock cannot release it to those that still try.
//
//   while (lock.exchange(1) != 0) {}  ...  lock.store(0);
//
// The optimiser gives this shape also to a loop that releases the lock inside its own body.
#include "targets/host/shapes.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace spoke::compiler::host {
namespace {

/// Whether, from the loop's second round on, `value` is what was last seen at the swap's address.
bool was_found(Value *value, const Loop &loop, AtomicCmpXchgInst &swap,
               SmallPtrSetImpl<Value *> &seen) {
  using namespace PatternMatch;
  if (loop.isLoopInvariant(value)) return false;
  if (!seen.insert(value).second || match(value, m_ExtractValue<0>(m_Specific(&swap)))) return true;
  if (isa<BitCastInst, PtrToIntInst, IntToPtrInst>(value))
    return was_found(cast<CastInst>(value)->getOperand(0), loop, swap, seen);
  if (auto *load = dyn_cast<LoadInst>(value))
    return load->getPointerOperand() == swap.getPointerOperand();
  auto *merge = dyn_cast<PHINode>(value);
  return merge && all_of(merge->incoming_values(), [&](const Use &way) {
           return !loop.contains(merge->getIncomingBlock(way)) || was_found(way, loop, swap, seen);
         });
}

/// Whether it only tries a compare-and-swap again with the value that it found. Some lane then wins
/// each round, and none waits for what another does after the loop.
bool only_retries(const Loop &loop, AtomicCmpXchgInst &swap, const DominatorTree &dominators) {
  using namespace PatternMatch;
  BasicBlock *on_success = nullptr, *on_failure = nullptr;
  if (!match(swap.getParent()->getTerminator(),
             m_Br(m_ExtractValue<1>(m_Specific(&swap)), on_success, on_failure)) ||
      loop.contains(on_success))
    return false;
  SmallPtrSet<Value *, 4> seen;
  SmallVector<BasicBlock *> latches;
  loop.getLoopLatches(latches);
  return was_found(swap.getCompareOperand(), loop, swap, seen) &&
         all_of(latches,
                [&](BasicBlock *each) { return dominators.dominates(swap.getParent(), each); });
}

/// The instructions of the loop that decide when it ends, by their values or by the way they lead.
SetVector<Instruction *> deciding_instructions(const Loop &loop, const DominatorTree &dominators) {
  SetVector<Instruction *> deciding;
  const auto add_branches = [&](BasicBlock *block, const BasicBlock *up_to) {
    for (const DomTreeNode *node = dominators.getNode(block);
         node && loop.contains(node->getBlock()); node = node->getIDom()) {
      deciding.insert(node->getBlock()->getTerminator());
      if (node->getBlock() == up_to) break;
    }
  };
  SmallVector<BasicBlock *> exiting;
  loop.getExitingBlocks(exiting);
  const BasicBlock *latch = loop.getLoopLatch();
  for (BasicBlock *block : exiting)
    add_branches(block, latch && dominators.dominates(block, latch) ? block : nullptr);

  for (std::size_t next = 0; next < deciding.size(); ++next) {
    Instruction *step = deciding[next];
    for (Value *operand : step->operands())
      if (auto *source = dyn_cast<Instruction>(operand); source && loop.contains(source))
        deciding.insert(source);
    if (auto *merge = dyn_cast<PHINode>(step);
        merge && (merge->getParent() != loop.getHeader() || !latch))
      for (BasicBlock *from : merge->blocks())
        add_branches(from, dominators.getNode(merge->getParent())->getIDom()->getBlock());
  }
  return deciding;
}

/// Whether each round passes a barrier of the work-group, which must then leave it as one.
bool keeps_group_together(const Loop &loop, const DominatorTree &dominators) {
  SmallVector<BasicBlock *> latches;
  loop.getLoopLatches(latches);
  return any_of(loop.blocks(), [&](BasicBlock *block) {
    return any_of(*block,
                  [](Instruction &each) {
                    return is_call_of(&each, intrinsic::work_group_barrier);
                  }) &&
           all_of(latches, [&](BasicBlock *latch) { return dominators.dominates(block, latch); });
  });
}

/// A function that was not inlined may hide such a read.
bool sees_other_items(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return instruction.isAtomic() || instruction.isVolatile() ||
         (call && !call->getCalledFunction()->isDeclaration() && !call->onlyReadsMemory());
}

} // namespace

std::vector<Instruction *> find_polls(Function &function) {
  std::vector<Instruction *> polls;
  if (none_of(instructions(function), sees_other_items)) return polls;
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  for (const Loop *loop : loops.getLoopsInPreorder()) {
    if (keeps_group_together(*loop, dominators)) continue;
    const SetVector<Instruction *> deciding = deciding_instructions(*loop, dominators);
    if (any_of(deciding, [&](Instruction *each) {
          auto *swap = dyn_cast<AtomicCmpXchgInst>(each);
          return swap && only_retries(*loop, *swap, dominators);
        }))
      continue;
    copy_if(deciding, std::back_inserter(polls),
            [](Instruction *each) { return sees_other_items(*each); });
  }
  return polls;
}

bool calls_waiting_function(Function &form) {
  const std::vector<Function *> reached = reached_functions(form);
  return any_of(drop_begin(reached), [](Function *each) { return !find_polls(*each).empty(); });
}

bool lanes_may_deadlock(Function &function, ArrayRef<Instruction *> polls, const structure &flow,
                        const shapes &shapes) {
  if (polls.empty()) return false;
  const LoopInfo loops{DominatorTree(function)};
  return any_of(flow.constructs, [&](const construct &part) {
    return part.is_loop && shapes.diverges(part) && any_of(polls, [&](const Instruction *poll) {
             return loops.getLoopFor(part.first)->contains(poll);
           });
  });
}

} // namespace spoke::compiler::host
