// Finds the kernels that run faster one work-item at a time. A gather costs a pack several times
// what the lanes' own loads would, so a loop that does little else is best left scalar.
//
//   for (k = start[row]; k < start[row + 1]; ++k) sum += entry[k] * x[column[k]];
//   for (k ...) count += flags[row][k];
#include "support/loops.hpp"
#include "targets/host/shapes.hpp"

#include <llvm/Analysis/IVDescriptors.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>

#include <cmath>

using namespace llvm;

namespace spoke::compiler::host {
namespace {

/// Rough costs, in ordinary instructions; and the rounds that a loop is taken to have.
constexpr double gather_cost = 4, math_call_cost = 30, barrier_cost = 30, usual_rounds = 8;
/// The instructions that could run while a round waits for two steps of real arithmetic.
constexpr double recurrence_cost = 16;
/// Rows often lie a power of two apart, and a set of the first cache holds no more lines than this.
constexpr unsigned most_rows_at_once = 8;
/// How much faster an item alone reads a row of its own.
constexpr double row_lanes = 4;

/// Whether the lanes' values come from memory or from a product. Others mostly prove to be
/// neighbours at run time.
bool lie_apart(const Value *address, const shapes &shapes) {
  SmallVector<const Value *> open{address};
  SmallPtrSet<const Value *, 16> seen;
  while (!open.empty()) {
    const auto *step = dyn_cast<Instruction>(open.pop_back_val());
    if (!step || shapes.of(step).is_uniform() || !seen.insert(step).second) continue;
    if (isa<LoadInst>(step) || step->getOpcode() == Instruction::Mul) return true;
    append_range(open, step->operand_values());
  }
  return false;
}

/// Whether each lane counts through a range of its own. Many then stand
/// idle, unlike in a loop that strides over a whole work-group.
bool is_ragged(const Loop *loop, const shapes &shapes) {
  using namespace PatternMatch;
  const auto *branch = loop && loop->getLoopLatch()
                           ? dyn_cast<BranchInst>(loop->getLoopLatch()->getTerminator())
                           : nullptr;
  if (!branch || branch->isUnconditional() || shapes.of(branch->getCondition()).is_uniform())
    return false;
  return any_of(loop->getHeader()->phis(), [&](const PHINode &counter) {
    return shapes.of(&counter).kind == shape::varying &&
           match(counter.getIncomingValueForBlock(loop->getLoopLatch()),
                 m_Add(m_Specific(&counter), m_CombineOr(m_One(), m_AllOnes())));
  });
}

/// What a pack pays for an access, beyond what its lanes would.
double gathering_cost(const Instruction &instruction, const shapes &shapes, bool has_idle_lanes) {
  const Value *address = getLoadStorePointerOperand(&instruction);
  if (!address || isa<AllocaInst>(getUnderlyingObject(address))) return 0;
  const double strided_cost = isa<LoadInst>(instruction) ? gather_cost / 2 : 2 * gather_cost;
  if (shapes.is_strided(address)) return strided_cost;
  const shape form = shapes.of(address);
  if (form.kind == shape::varying) return lie_apart(address, shapes) ? gather_cost : 0;
  const std::int64_t bytes =
      instruction.getDataLayout().getTypeAllocSize(getLoadStoreType(&instruction));
  return std::abs(form.stride) > (has_idle_lanes ? 1 : widest_spacing) * bytes ? strided_cost : 0;
}

/// Whether it reads a row of its item's own, in a loop that LLVM can vectorise along that row. Real
/// numbers must be summed in order, so a loop that carries one is better left to a pack.
bool walks_along_row(Instruction &instruction, loop_analyses &analyses) {
  auto *load = dyn_cast<LoadInst>(&instruction);
  Loop *loop = analyses.loops.getLoopFor(instruction.getParent());
  if (!load || !loop || loop->getNumBlocks() != 1) return false;
  ScalarEvolution &evolution = analyses.evolution;
  const auto *line = dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(load->getPointerOperand()));
  const auto *step = line && line->getLoop() == loop
                         ? dyn_cast<SCEVConstant>(line->getStepRecurrence(evolution))
                         : nullptr;
  const auto is_counter_or_total = [&](PHINode &carried) {
    RecurrenceDescriptor total;
    return carried.getType()->isIntOrPtrTy() &&
           (isa<SCEVAddRecExpr>(evolution.getSCEV(&carried)) ||
            RecurrenceDescriptor::isReductionPHI(&carried, loop, total));
  };
  return step && step->getAPInt() == load->getDataLayout().getTypeAllocSize(load->getType()) &&
         loop->getLoopPreheader() && all_of(loop->getHeader()->phis(), is_counter_or_total) &&
         none_of(*loop->getHeader(), std::mem_fn(&Instruction::mayWriteToMemory));
}

/// Whether the next round of its loop waits for `step`, through at most so many steps.
bool feeds(const Instruction &step, const PHINode &carried, unsigned steps) {
  return steps > 0 && any_of(step.users(), [&](const User *user) {
           return user == &carried ||
                  (user->getType() == carried.getType() && !isa<PHINode>(user) &&
                   feeds(*cast<Instruction>(user), carried, steps - 1));
         });
}

/// Of real numbers, and more than a sum. An item alone mostly stands idle in one.
bool is_recurrence(const Instruction &instruction, const LoopInfo &loops) {
  const auto *carried = dyn_cast<PHINode>(&instruction);
  return carried && carried->getType()->isFloatingPointTy() &&
         loops.isLoopHeader(carried->getParent()) && feeds(*carried, *carried, 4) &&
         !feeds(*carried, *carried, 2);
}

double cost_of(const Instruction &instruction) {
  if (isa<PHINode, GetElementPtrInst, CastInst>(instruction) || instruction.isTerminator())
    return 0;
  if (cooperates(instruction)) return barrier_cost;
  return math_function_called(&instruction) || instruction.getOpcode() == Instruction::FDiv
             ? math_call_cost
             : 1;
}

} // namespace

unsigned most_useful_lanes(Function &function, const shapes &shapes) {
  loop_analyses analyses(function);
  const LoopInfo &loops = analyses.loops;
  double work = 0, waiting = 0, gathering = 0;
  for (BasicBlock &block : function) {
    const double rounds = std::pow(usual_rounds, loops.getLoopDepth(&block));
    const bool has_idle_lanes = is_ragged(loops.getLoopFor(&block), shapes);
    for (Instruction &each : block) {
      // Alone, each lane would have to stop there and wait for the others.
      if (cooperates(each) && !is_call_of(&each, intrinsic::work_group_barrier)) return UINT_MAX;
      work += rounds * cost_of(each) / (has_idle_lanes ? 2 : 1);
      if (!has_idle_lanes && is_recurrence(each, loops)) waiting += rounds * recurrence_cost;
      const double cost = gathering_cost(each, shapes, has_idle_lanes);
      gathering += rounds * cost * (cost > 0 && walks_along_row(each, analyses) ? row_lanes : 1);
    }
  }
  if (loops.empty() || gathering <= work) return UINT_MAX;
  return gathering <= work + waiting ? most_rows_at_once : 0;
}

} // namespace spoke::compiler::host
