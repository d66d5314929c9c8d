// Finds the kernels that run faster one work-item at a time. A gather costs a pack several times
// what the lanes' own loads would, so a loop that does little else is best left scalar.
//
//   for (k = start[row]; k < start[row + 1]; ++k) sum += entry[k] * x[column[k]];
#include "targets/host/shapes.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>

#include <cmath>

using namespace llvm;

namespace spoke::compiler::host {
namespace {

/// Rough costs, in ordinary instructions; and the rounds that a loop is taken to have.
constexpr double gather_cost = 4, math_call_cost = 30, usual_rounds = 8;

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

bool gathers(const Instruction &instruction, const shapes &shapes) {
  const Value *address = getLoadStorePointerOperand(&instruction);
  if (!address || isa<AllocaInst>(getUnderlyingObject(address))) return false;
  const shape form = shapes.of(address);
  if (form.kind == shape::varying) return lie_apart(address, shapes);
  const std::int64_t bytes =
      instruction.getDataLayout().getTypeAllocSize(getLoadStoreType(&instruction));
  return std::abs(form.stride) > widest_spacing * bytes;
}

double cost_of(const Instruction &instruction) {
  if (isa<PHINode, GetElementPtrInst, CastInst>(instruction) || instruction.isTerminator())
    return 0;
  return math_function_called(&instruction) || instruction.getOpcode() == Instruction::FDiv
             ? math_call_cost
             : 1;
}

} // namespace

bool gains_from_packs(Function &function, const shapes &shapes) {
  const LoopInfo loops{DominatorTree(function)};
  double work = 0, gathering = 0;
  for (const Instruction *instruction : all(function)) {
    if (cooperates(*instruction)) return true; // alone, each would have to stop there
    const double rounds = std::pow(usual_rounds, loops.getLoopDepth(instruction->getParent()));
    work += rounds * cost_of(*instruction);
    if (gathers(*instruction, shapes)) gathering += rounds * gather_cost;
  }
  return loops.empty() || gathering <= work;
}

} // namespace spoke::compiler::host
