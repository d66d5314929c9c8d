// Intel's CPU runtime vectorises a loop within one work-item if it can count the rounds, and is
// then wrong about much that passes from one round to another, or out of the loop. So a loop's test
// sees its counter through a mask that the driver cannot know, unless the loop is of the few kinds
// that it gets right. The source has a macro for this.
//
//   for (...; k < n; ++k) a[k + 2] = a[k];    ->    for (...; (k & all_ones) < n; ++k) ...
#include "support/loops.hpp"
#include "targets/opencl/passes.hpp"

#include <llvm/ADT/SetOperations.h>
#include <llvm/Analysis/ScalarEvolutionPatternMatch.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::SCEVPatternMatch;

namespace spoke::compiler::opencl {
namespace {

/// Null unless it grows by a constant in each round.
const APInt *step_of(Value *value, const Loop &loop, ScalarEvolution &evolution) {
  const APInt *step = nullptr;
  return evolution.isSCEVable(value->getType()) &&
                 match(evolution.getSCEV(value),
                       m_scev_AffineAddRec(m_SCEV(), m_scev_APInt(step), m_SpecificLoop(&loop)))
             ? step
             : nullptr;
}

/// Not by subtracting an integer, where the driver may give the sum of its rounds the wrong sign.
bool adds_to(const Value *step, const Value *sum) {
  const auto it = m_Specific(sum);
  return match(step, m_CombineOr(m_c_Add(it, m_Value()), m_c_FAdd(it, m_Value()))) ||
         match(step, m_FSub(it, m_Value())) ||
         match(step, m_Intrinsic<Intrinsic::fmuladd>(m_Value(), m_Value(), it));
}

/// Whether the loop adds to it, and has no other use for it.
bool is_sum(const PHINode &variable, const Loop &loop) {
  const auto is_inside = [&](const User *user) { return loop.contains(cast<Instruction>(user)); };
  for (const Value *sum = &variable;;) {
    if (count_if(sum->users(), is_inside) != 1) return false;
    const User *next = *find_if(sum->users(), is_inside);
    if (next == &variable) return true;
    if (!adds_to(next, sum)) return false;
    sum = next;
  }
}

/// Whether each store goes to the next element, and no other access of its array goes elsewhere.
bool stores_in_rows(const Loop &loop, ScalarEvolution &evolution) {
  DenseMap<const SCEV *, SmallPtrSet<const SCEV *, 2>> addresses_by_array;
  SmallVector<const SCEV *> written;
  for (Instruction *step : instructions_of(loop)) {
    Value *pointer = getLoadStorePointerOperand(step);
    if (!pointer) continue;
    const SCEV *address = evolution.getSCEV(pointer), *array = evolution.getPointerBase(address);
    addresses_by_array[array].insert(address);
    if (!isa<StoreInst>(step)) continue;
    const APInt *bytes = step_of(pointer, loop, evolution);
    if (!bytes || *bytes != step->getDataLayout().getTypeStoreSize(step->getAccessType()))
      return false;
    written.push_back(array);
  }
  return all_of(written, [&](const SCEV *array) { return addresses_by_array[array].size() == 1; });
}

/// It has no branch but its test, and only sums and rows of elements come out of it.
bool is_plain(Loop &loop, ScalarEvolution &evolution) {
  const BasicBlock *test = loop.getExitingBlock(), *latch = loop.getLoopLatch();
  const auto is_straight = [&](const BasicBlock *block) {
    return block == test || block->getSingleSuccessor();
  };
  if (!loop.isInnermost() || !test || !latch || !all_of(loop.blocks(), is_straight)) return false;
  SmallPtrSet<const Value *, 8> sums;
  for (PHINode &variable : loop.getHeader()->phis()) {
    if (step_of(&variable, loop, evolution)) continue;
    if (!is_sum(variable, loop)) return false;
    sums.insert(test == latch ? variable.getIncomingValueForBlock(latch) : &variable);
  }
  return set_is_subset(findDefsUsedOutsideOfLoop(&loop), sums) && stores_in_rows(loop, evolution);
}

/// One side of each comparison that the loop's exits depend on.
void add_tested(const Loop &loop, SetVector<Use *> &tested) {
  SmallVector<BasicBlock *> exiting;
  loop.getExitingBlocks(exiting);
  SetVector<Instruction *> tests;
  for (BasicBlock *block : exiting) tests.insert(block->getTerminator());
  for (std::size_t next = 0; next < tests.size(); ++next)
    for (Use &operand : tests[next]->operands()) {
      if (loop.isLoopInvariant(operand)) continue;
      if (operand->getType()->isIntegerTy(1)) {
        tests.insert(cast<Instruction>(operand));
      } else if (isa<ICmpInst>(tests[next])) {
        tested.insert(&operand);
        break;
      }
    }
}

} // namespace

SetVector<Use *> counters_of_intricate_loops(Function &kernel) {
  loop_analyses known(kernel);
  // The driver cuts these into loops over the work-items.
  const loop_set with_barriers = loops_with_barriers(kernel, known.loops);
  SetVector<Use *> counters;
  for (Loop *loop : known.loops.getLoopsInPreorder())
    if (!with_barriers.contains(loop) && !is_plain(*loop, known.evolution))
      add_tested(*loop, counters);
  return counters;
}

void hide_loop_counts(Function &kernel) {
  mask_with_hidden_ones(kernel, counters_of_intricate_loops(kernel).getArrayRef());
}

} // namespace spoke::compiler::opencl
