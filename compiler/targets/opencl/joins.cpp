// Where work-items part at a branch and meet again behind further branches or loops, Intel's CPU
// runtime may miss that they had parted. A choice among values that are each the same for all of
// them then gives them all the first item's. So each of those values gains a zero that seems
// to differ among work-items. The driver would move one that they all share behind the choice.
//
//   x = phi(1, 2)    ->    x = phi(1 ^ zero, 2 ^ other_zero)
//
// The driver also makes such choices itself, when it moves a test out of a loop and then uses what
// it knows of that test further on. So the loop tests a copy that the driver cannot match, and so
// does a select whose condition is also a branch's. A choice whose test may leave its loop has its
// values mixed too, however plain it is.
#include "support/cost_model.hpp"
#include "targets/opencl/passes.hpp"

#include <llvm/Analysis/CycleAnalysis.h>
#include <llvm/Analysis/UniformityAnalysis.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace spoke::compiler::opencl {
namespace {

/// The driver vectorises along the first axis, so only its id counts.
bool is_source_of_differences(const Value *value) {
  const auto *instruction = dyn_cast<Instruction>(value);
  if (!instruction) return false;
  if (is_work_item_id(value)) return match(instruction->getOperand(0), m_Zero());
  return isa<AllocaInst>(value) || instruction->isAtomic() ||
         callee_name(value).contains("sub_group") || callee_name(value).contains("group_scan");
}

struct work_items final : TargetTransformInfoImplBase {
  explicit work_items(const DataLayout &layout) : TargetTransformInfoImplBase(layout) {}

  bool hasBranchDivergence(const Function *) const override { return true; }
  InstructionUniformity getInstructionUniformity(const Value *value) const override {
    return is_source_of_differences(value) ? InstructionUniformity::NeverUniform
                                           : InstructionUniformity::Default;
  }
};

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

SetVector<Value *> shared_choices(PHINode &choice, const value_set &differing) {
  SetVector<Value *> shared;
  for (Value *incoming : choice.incoming_values())
    if (!differing.contains(incoming) && !isa<UndefValue>(incoming)) shared.insert(incoming);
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
  FunctionAnalysisManager analyses = analyses_with<work_items, CycleAnalysis>();
  UniformityInfo among_items = UniformityInfoAnalysis().run(kernel, analyses);
  const DominatorTree &before = analyses.getResult<DominatorTreeAnalysis>(kernel);
  const kernel_loops loops(kernel, before);

  const value_set differing = computed_from_ids(kernel);
  risks found;
  for (PHINode *choice : all<PHINode>(kernel))
    if (const BasicBlock &join = *choice->getParent(); among_items.isDivergent(choice) &&
                                                       before.isReachableFromEntry(&join) &&
                                                       is_doubtful(join, before, loops))
      if (SetVector<Value *> shared = shared_choices(*choice, differing); shared.size() > 1)
        found.choices.emplace_back(choice, std::move(shared));
  for (PHINode *choice : make_first_range(found.choices))
    for (BasicBlock *arm : choice->blocks())
      if (const Loop *loop = loops.getLoopFor(arm); loop && !loop->contains(choice))
        found.exits.insert({arm, choice->getParent()});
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

Value *mixed_with(IRBuilder<> &builder, Value *value, Value *zero) {
  Type *type = value->getType();
  if (type->isPointerTy()) return builder.CreatePtrAdd(value, zero);
  if (type->isIntegerTy(1)) return builder.CreateXor(value, builder.CreateIsNotNull(zero));
  Type *bits = builder.getIntNTy(type->getScalarSizeInBits());
  return builder.CreateBitCast(
      builder.CreateXor(builder.CreateBitCast(value, bits), builder.CreateTrunc(zero, bits)), type);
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
  for (const auto &[choice, shared] : found.choices)
    for (BasicBlock *arm : SetVector<BasicBlock *>(from_range, choice->blocks()))
      if (Value *value = choice->getIncomingValueForBlock(arm); shared.contains(value)) {
        IRBuilder<> builder(arm->getTerminator());
        choice->setIncomingValueForBlock(
            arm, mixed_with(builder, value, zero(find(shared, value) - shared.begin())));
      }
  for (Use *operand : found.operands) {
    IRBuilder<> builder(cast<Instruction>(operand->getUser()));
    *operand = mixed_with(builder, *operand, zero(0));
  }
}

} // namespace spoke::compiler::opencl
