// LLVM's structuriser leaves two kinds of branch; this gives each its own entry, end and join.
//
//   if (a) { x } else { y }    ->    if (a) { x }  if (!a) { y }
//   while (..) { .. break; }   ->    do { .. } while (again)
#include "support/structure.hpp"

#include "support/cost_model.hpp"
#include "support/loop_entries.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/DominanceFrontier.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/RegionInfo.h>
#include <llvm/Analysis/TargetTransformInfoImpl.h>
#include <llvm/Transforms/Scalar/StructurizeCFG.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace spoke::compiler {
namespace {

/// LLVM 22's structuriser hoists free instructions out of an `else`, and then may give a phi poison
/// on another way into that block. It hoists nothing when nothing is free.
struct nothing_is_free : TargetTransformInfoImplBase {
  explicit nothing_is_free(const DataLayout &layout) : TargetTransformInfoImplBase(layout) {}

  InstructionCost getInstructionCost(const User *, ArrayRef<const Value *>,
                                     TargetTransformInfo::TargetCostKind) const override {
    return TargetTransformInfo::TCC_Basic;
  }
};

void run_structuriser(Function &function) {
  FunctionAnalysisManager analyses = analyses_with<nothing_is_free, PostDominatorTreeAnalysis,
                                                   DominanceFrontierAnalysis, RegionInfoAnalysis>();
  StructurizeCFGPass().run(function, analyses);
}

void give_own_blocks(construct &skip, unsigned join_index, DominatorTree &dominators) {
  BranchInst &branch = *skip.branch;
  skip.before = branch.getParent();
  skip.after = branch.getSuccessor(join_index);
  skip.first =
      SplitBlockPredecessors(branch.getSuccessor(1 - join_index), {skip.before}, "", &dominators);
  SmallVector<BasicBlock *> inside;
  for (BasicBlock *source : predecessors(skip.after))
    if (dominators.dominates(skip.first, source)) inside.push_back(source);
  skip.last = SplitBlockPredecessors(skip.after, inside, "", &dominators);
  skip.after = SplitBlockPredecessors(skip.after, {skip.before, skip.last}, "", &dominators);
}

bool find_skips(Function &function, std::vector<construct> &constructs) {
  DominatorTree dominators(function);
  const PostDominatorTree followers(function);
  std::vector<std::pair<BranchInst *, unsigned>> skips;
  for (DomTreeNode *node : post_order(dominators.getRootNode())) {
    BasicBlock *block = node->getBlock();
    auto *branch = dyn_cast<BranchInst>(block->getTerminator());
    if (!branch && !isa<ReturnInst>(block->getTerminator())) return false;
    if (!branch || branch->isUnconditional() ||
        any_of(successors(block), [&](BasicBlock *to) { return dominators.dominates(to, block); }))
      continue;
    const BasicBlock *join = followers.getNode(block)->getIDom()->getBlock();
    const unsigned join_index = branch->getSuccessor(1) == join;
    const BasicBlock *other = branch->getSuccessor(1 - join_index);
    if (branch->getSuccessor(join_index) != join || other == join || !other->getSinglePredecessor())
      return false;
    skips.emplace_back(branch, join_index);
  }
  // Inner ones come first, so a join that several share is split from the inside out.
  for (const auto &[branch, join_index] : skips)
    give_own_blocks(constructs.emplace_back(construct{.branch = branch}), join_index, dominators);
  return true;
}

bool find_loops(Function &function, std::vector<construct> &constructs) {
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  for (Loop *loop : loops.getLoopsInPreorder()) {
    BasicBlock *latch = loop->getLoopLatch();
    if (!loop->isLoopSimplifyForm() || loop->getExitingBlock() != latch) return false;
    constructs.push_back({cast<BranchInst>(latch->getTerminator()), true, loop->getLoopPreheader(),
                          loop->getHeader(), latch, loop->getExitBlock()});
  }
  for (Loop *loop : loops) formLCSSARecursively(*loop, dominators, &loops, nullptr);
  return true;
}

} // namespace

std::optional<structure> make_structured(Function &function) {
  run_passes(function, "lower-switch,mergereturn");
  give_loops_one_entry(function);
  run_passes(function, "unify-loop-exits");
  run_structuriser(function);
  run_passes(function, "loop-simplify");
  removeUnreachableBlocks(function);
  structure found;
  if (!find_skips(function, found.constructs) || !find_loops(function, found.constructs))
    return std::nullopt;
  append_range(found.order, ReversePostOrderTraversal<Function *>(&function));
  for (const auto &[index, part] : enumerate(found.constructs))
    found.entered_at[part.first] = found.left_at[part.after] = index;
  return found;
}

} // namespace spoke::compiler
