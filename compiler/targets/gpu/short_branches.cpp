// A branch costs a warp more than the few steps that it skips, and loads on its two sides are not
// in flight together. LLVM flattens such a branch only if no other way leads to its end, and makes
// a switch of a chain of them.
//
//   n += a > b || (a == b && i <= j)    ->    the same with `select`s
//   if (x == 1) ++ones; else if (x == 2) ++twos;    ->    ones += x == 1; twos += x == 2;
#include "targets/gpu/passes.hpp"

#include <llvm/ADT/PostOrderIterator.h>

using namespace llvm;

namespace spoke::compiler::gpu {
namespace {

bool is_cheap(const Instruction &step) {
  return isa<CmpInst, SelectInst, ZExtInst, SExtInst, TruncInst, MinMaxIntrinsic>(step) ||
         (isa<BinaryOperator>(step) && step.getType()->isIntegerTy() && !step.isIntDivRem());
}

/// A branch or a switch whose ways all lead to one block, at once or through an arm of their own.
struct choice {
  Instruction &test;
  BasicBlock *after;
  SmallSetVector<BasicBlock *, 4> arms;

  /// What a result is if the test goes to that successor.
  Value *value_by(BasicBlock *way, const PHINode &result) const {
    return result.getIncomingValueForBlock(way == after ? test.getParent() : way);
  }

  /// A branch's second successor, or a switch's default.
  BasicBlock *other_way() const { return test.getSuccessor(isa<BranchInst>(test)); }
};

std::optional<choice> choice_at(Instruction &test) {
  constexpr unsigned most_ways = 5;
  if (!isa<BranchInst, SwitchInst>(test) || test.getNumSuccessors() < 2 ||
      test.getNumSuccessors() > most_ways || test.hasMetadata(LLVMContext::MD_loop))
    return std::nullopt;
  choice found{test, nullptr, {}};
  for (BasicBlock *way : successors(&test)) {
    const bool is_arm = way->getUniquePredecessor() && way->getSingleSuccessor() &&
                        !way->getTerminator()->hasMetadata(LLVMContext::MD_loop) &&
                        all_of(drop_end(*way), is_cheap);
    BasicBlock *end = is_arm ? way->getSingleSuccessor() : way;
    if (end == test.getParent() || (found.after && found.after != end)) return std::nullopt;
    found.after = end;
    if (is_arm) found.arms.insert(way);
  }
  return found;
}

bool is_short(const choice &found) {
  constexpr std::size_t most_steps = 8, most_results_of_a_way = 2;
  std::size_t steps = 0;
  for (const BasicBlock *arm : found.arms) steps += arm->size() - 1;
  const auto has_few_results = [&](BasicBlock *way) {
    const auto differs = [&](const PHINode &result) {
      return found.value_by(way, result) != found.value_by(found.other_way(), result);
    };
    return std::cmp_less_equal(count_if(found.after->phis(), differs), most_results_of_a_way);
  };
  return !found.arms.empty() && steps <= most_steps &&
         all_of(successors(&found.test), has_few_results);
}

Value *selected(const choice &found, const PHINode &result) {
  IRBuilder<> builder(&found.test);
  Value *const otherwise = found.value_by(found.other_way(), result), *value = otherwise;
  Value *tested = found.test.getOperand(0);
  if (auto *several = dyn_cast<SwitchInst>(&found.test)) {
    for (const auto &each : several->cases())
      if (Value *own = found.value_by(each.getCaseSuccessor(), result); own != otherwise)
        value = builder.CreateSelect(builder.CreateICmpEQ(tested, each.getCaseValue()), own, value);
    return value;
  }
  Value *own = found.value_by(found.test.getSuccessor(0), result);
  return own == otherwise ? own : builder.CreateSelect(tested, own, otherwise);
}

void flatten(const choice &found) {
  BasicBlock *before = found.test.getParent();
  for (BasicBlock *arm : found.arms) hoistAllInstructionsInto(before, &found.test, arm);
  for (PHINode &result : found.after->phis()) {
    Value *value = selected(found, result);
    result.removeIncomingValueIf(
        [&](unsigned index) { return result.getIncomingBlock(index) == before; }, false);
    result.addIncoming(value, before);
  }
  ReplaceInstWithInst(&found.test, BranchInst::Create(found.after));
  DeleteDeadBlocks(found.arms.getArrayRef());
}

} // namespace

void flatten_short_branches(Function &function) {
  // Inner choices come first, and may leave the arm around them short.
  for (BasicBlock *block : to_vector(post_order(&function)))
    if (const auto found = choice_at(*block->getTerminator()); found && is_short(*found))
      flatten(*found);
}

} // namespace spoke::compiler::gpu
