// Where work-items part at a branch and meet again behind further branches or loops, Intel's CPU
// runtime may miss that they had parted. A choice among values that are each the same for all of
// them then gives them all the first item's. So each of those values gains a zero that seems
// to differ among work-items, in a way of its own: the driver moves like steps behind the choice.
//
//   x = phi(1, 2)    ->    x = phi(1 ^ zero, 2 + other_zero)
//
// The driver also makes such choices itself: of the operands of steps that it has so moved, of what
// was stored on one way, and of what it knows of a test that it has moved out of a loop. So the
// ways' results and stores are mixed too, and a loop tests a copy that the driver cannot match, as
// does a select whose condition is also a branch's. A choice whose test may leave its loop has its
// values mixed, however plain it is.
#include "targets/opencl/uniformity.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/PostDominators.h>

using namespace llvm;

namespace spoke::compiler::opencl {
namespace {

/// The driver knows that most of what a group is asked has one answer for all of its items.
bool may_be_one_answer(const Value *value) {
  const StringRef name = callee_name(value);
  return (name.contains("sub_group") || name.contains("work_group")) &&
         !name.contains("local_id") && !name.contains("scan");
}

using value_set = SmallPtrSet<const Value *, 32>;

/// In a copy of a loop for one way through it, a choice is just one of its values.
bool keeps_differences(const Instruction &step, const value_set &differing) {
  const auto differs = [&](const Value *operand) { return differing.contains(operand); };
  if (isa<PHINode>(step)) return all_of(step.operand_values(), differs);
  if (isa<SelectInst>(step))
    return differs(step.getOperand(0)) || all_of(drop_begin(step.operand_values()), differs);
  return is_source_of_differences(&step) || any_of(step.operand_values(), differs);
}

/// What differs among work-items whichever way they went, which the driver does not miss.
value_set computed_from_ids(Function &kernel) {
  value_set found;
  SmallVector<const Instruction *> open;
  for (const Instruction *step : all(kernel))
    if (!may_be_one_answer(step)) found.insert(step), open.push_back(step);
  while (!open.empty())
    if (const Instruction *step = open.pop_back_val();
        found.contains(step) && !keeps_differences(*step, found)) {
      found.erase(step);
      for (const User *user : step->users()) open.push_back(cast<Instruction>(user));
    }
  return found;
}

/// Whether nothing but one branch and straight code lead to it.
bool is_plain_join(const BasicBlock &join, const DominatorTree &before) {
  const BasicBlock *branch = before.getNode(&join)->getIDom()->getBlock();
  return all_of(predecessors(&join), [&](const BasicBlock *arm) {
    return arm == branch || (arm->getSinglePredecessor() == branch && arm->getSingleSuccessor());
  });
}

/// Those that all items share, and those that the ways compute, where there are several of either.
SetVector<Value *> values_to_mix(PHINode &choice, const value_set &differing,
                                 const DominatorTree &before) {
  SetVector<Value *> shared, computed;
  for (Value *incoming : choice.incoming_values()) {
    if (!differing.contains(incoming) && !isa<UndefValue>(incoming)) shared.insert(incoming);
    if (!isa<PHINode>(incoming) && !before.dominates(incoming, &choice)) computed.insert(incoming);
  }
  if (shared.size() < 2) shared.clear();
  if (computed.size() > 1) shared.set_union(computed);
  return shared;
}

/// Whether it may be the same in each round, which the driver can find out for a load too.
bool may_be_invariant(const Value *value, const Loop &loop) {
  SetVector<const Value *> sources(from_range, ArrayRef(value));
  for (std::size_t next = 0; next < sources.size(); ++next)
    if (const auto *step = dyn_cast<Instruction>(sources[next]); step && loop.contains(step)) {
      if (isa<PHINode>(step) && step->getParent() == loop.getHeader()) return false;
      sources.insert_range(step->operand_values());
    }
  return true;
}

struct kernel_loops : LoopInfo {
  kernel_loops(Function &kernel, const DominatorTree &before)
      : LoopInfo(before), with_barriers(loops_with_barriers(kernel, *this)) {}

  /// Whether the driver may make a copy of its loop for each way that a branch or a choice goes.
  bool may_split_at(const Instruction &test) const {
    const Loop *loop = getLoopFor(test.getParent());
    return loop && !with_barriers.contains(loop) && may_be_invariant(test.getOperand(0), *loop);
  }

  loop_set with_barriers;
};

/// Whether the driver may miss that work-items come to it by different ways.
bool is_doubtful(const BasicBlock &join, const DominatorTree &before, const kernel_loops &loops) {
  if (loops.isLoopHeader(&join)) return !loops.getLoopFor(&join)->getLoopLatch();
  return !is_plain_join(join, before) ||
         loops.may_split_at(*before.getNode(&join)->getIDom()->getBlock()->getTerminator());
}

/// The blocks between a branch at which items part and a doubtful join.
SetVector<BasicBlock *> doubtful_ways(Function &kernel, UniformityInfo &among_items,
                                      const DominatorTree &before, const kernel_loops &loops) {
  const PostDominatorTree after(kernel);
  SetVector<BasicBlock *> ways;
  for (BasicBlock *branch : ReversePostOrderTraversal(&kernel)) {
    const BasicBlock *join = after.getNode(branch)->getIDom()->getBlock();
    if (!join || ways.contains(branch) || !among_items.hasDivergentTerminator(*branch) ||
        !is_doubtful(*join, before, loops))
      continue;
    for (SmallVector<BasicBlock *> open{branch}; !open.empty();)
      for (BasicBlock *next : successors(open.pop_back_val()))
        if (next != join && ways.insert(next)) open.push_back(next);
  }
  return ways;
}

/// Of a select, or of a truth value's conversion to a real number, which becomes one. Otherwise
/// null.
const Value *condition_of_choice(const Instruction &step) {
  const bool chooses = isa<SelectInst>(step) || (isa<UIToFPInst, SIToFPInst>(step) &&
                                                 step.getOperand(0)->getType()->isIntegerTy(1));
  return chooses ? step.getOperand(0) : nullptr;
}

struct risks {
  std::vector<std::pair<PHINode *, SetVector<Value *>>> choices;
  std::vector<Use *> operands;
  /// The edges to those choices that leave a loop, by their ends.
  SetVector<std::pair<BasicBlock *, BasicBlock *>> exits;
};

risks find_risks(Function &kernel) {
  vector_of_items items(kernel);
  UniformityInfo &among_items = items.uniformity;
  const DominatorTree &before = items.dominators;
  const kernel_loops loops(kernel, before);

  const value_set differing = computed_from_ids(kernel);
  risks found;
  for (PHINode *choice : all<PHINode>(kernel))
    if (const BasicBlock &join = *choice->getParent(); among_items.isDivergent(choice) &&
                                                       before.isReachableFromEntry(&join) &&
                                                       is_doubtful(join, before, loops))
      if (SetVector<Value *> values = values_to_mix(*choice, differing, before); !values.empty())
        found.choices.emplace_back(choice, std::move(values));
  for (PHINode *choice : make_first_range(found.choices))
    for (BasicBlock *arm : choice->blocks())
      if (const Loop *loop = loops.getLoopFor(arm); loop && !loop->contains(choice))
        found.exits.insert({arm, choice->getParent()});
  for (BasicBlock *way : doubtful_ways(kernel, among_items, before, loops))
    for (Instruction &step : *way)
      if (isa<StoreInst>(step) && !differing.contains(step.getOperand(0)))
        found.operands.push_back(&step.getOperandUse(0));
  for (BranchInst *branch : all<BranchInst>(kernel))
    if (branch->isConditional() && among_items.hasDivergentTerminator(*branch->getParent()) &&
        loops.may_split_at(*branch))
      found.operands.push_back(&branch->getOperandUse(0));
  for (Instruction *choice : all(kernel)) {
    const Value *condition = condition_of_choice(*choice);
    if (!condition || !among_items.isDivergent(condition)) continue;
    const bool splits = loops.may_split_at(*choice);
    if (splits || any_of(condition->users(), IsaPred<BranchInst>))
      found.operands.push_back(&choice->getOperandUse(0));
    if (splits)
      for (Use &value : drop_begin(choice->operands()))
        if (!differing.contains(value)) found.operands.push_back(&value);
  }
  return found;
}

Value *mixed_with(IRBuilder<> &builder, Value *value, Value *zero, std::size_t way = 0) {
  Type *type = value->getType();
  if (type->isPointerTy()) return builder.CreatePtrAdd(value, zero);
  if (type->isIntegerTy(1))
    return builder.CreateBinOp(way % 2 ? Instruction::Or : Instruction::Xor, value,
                               builder.CreateIsNotNull(zero));
  constexpr Instruction::BinaryOps steps[] = {Instruction::Xor, Instruction::Add, Instruction::Or,
                                              Instruction::Sub};
  Type *bits = builder.getIntNTy(type->getScalarSizeInBits());
  Value *number = builder.CreateBitCast(value, bits);
  return builder.CreateBitCast(
      builder.CreateBinOp(steps[way % std::size(steps)], number, builder.CreateTrunc(zero, bits)),
      type);
}

} // namespace

void show_divergent_joins(Function &kernel) {
  const risks found = find_risks(kernel);
  if (found.choices.empty() && found.operands.empty()) return;
  Value *zeros[different_zeros] = {};
  const auto zero = [&](std::size_t index) {
    Value *&made = zeros[index % different_zeros];
    return made ? made : made = hidden_zero_of_each_item(kernel, index % different_zeros);
  };
  // What a loop gives is mixed behind it, so that a plain loop stays one.
  for (const auto &[arm, join] : found.exits) SplitCriticalEdge(arm, join);
  for (const auto &[choice, values] : found.choices)
    for (BasicBlock *arm : SetVector<BasicBlock *>(from_range, choice->blocks()))
      if (Value *value = choice->getIncomingValueForBlock(arm); values.contains(value)) {
        IRBuilder<> builder(arm->getTerminator());
        const std::size_t way = find(values, value) - values.begin();
        choice->setIncomingValueForBlock(arm, mixed_with(builder, value, zero(way), way));
      }
  for (Use *operand : found.operands) {
    IRBuilder<> builder(cast<Instruction>(operand->getUser()));
    *operand = mixed_with(builder, *operand, zero(0));
  }
}

} // namespace spoke::compiler::opencl
