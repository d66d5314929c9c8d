// Makes a short work-item with branches one block, so that several can run in step.
//
//   if (c) x = *p;    ->    a = masked.load(p, c); b = masked.load(q, !c);
//   else x = *q;            x = c ? a : b
//
// Work that is too costly to do unasked mostly stands under one guard, which is then assumed.
//
//   if (i < n) p[i] = exp(p[i]);    ->    assume(i < n); p[i] = exp(p[i]);
#include "support/ptx.hpp"
#include "targets/gpu/passes.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace spoke::compiler::gpu {
namespace {

bool reads_arguments(const Instruction &instruction) {
  return offset_in_arguments(&instruction).has_value();
}

bool can_run_unasked(const Instruction &instruction) {
  if (is_plain_access(instruction))
    return VectorType::isValidElementType(getLoadStoreType(&instruction));
  // A division or a math function costs more than the branch around it.
  if (isa<CallInst>(instruction) && !isa<IntrinsicInst>(instruction)) {
    const intrinsic_row *row = intrinsic_called(&instruction);
    return row && row->about == intrinsic_row::subject::position;
  }
  return isa<PHINode, BranchInst, ReturnInst>(instruction) ||
         (instruction.getOpcode() != Instruction::FDiv &&
          isSafeToSpeculativelyExecute(&instruction));
}

/// LLVM turns a masked access of one element into a short branch, and ptxas that into a predicate.
void guard(Instruction &access, Value *condition) {
  IRBuilder<> builder(&access);
  Value *address = getLoadStorePointerOperand(&access),
        *mask = builder.CreateVectorSplat(1, condition);
  const Align alignment = getLoadStoreAlignment(&access);
  if (auto *store = dyn_cast<StoreInst>(&access)) {
    builder.CreateMaskedStore(builder.CreateVectorSplat(1, store->getValueOperand()), address,
                              alignment, mask);
    store->eraseFromParent();
    return;
  }
  auto *type = FixedVectorType::get(access.getType(), 1);
  replace(&access,
          builder.CreateExtractElement(builder.CreateMaskedLoad(type, address, alignment, mask,
                                                                Constant::getNullValue(type)),
                                       uint64_t{0}));
}

bool only_returns(const BasicBlock *block) { return isa<ReturnInst>(block->front()); }

/// False, with the function as it was, if it has a loop or something that must stay in its branch.
bool flatten(Function &item) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> back_edges;
  FindFunctionBackedges(item, back_edges);
  if (!back_edges.empty()) return false;

  const PostDominatorTree reached(item);
  SmallPtrSet<BasicBlock *, 8> always;
  for (BasicBlock &block : item)
    if (isa<BranchInst, ReturnInst>(block.getTerminator()) &&
        reached.dominates(&block, &item.front()))
      always.insert(&block);
    else if (!all_of(block, can_run_unasked))
      return false;
  if (item.size() == 1) return true;

  const std::vector<BasicBlock *> blocks = [&] {
    const ReversePostOrderTraversal<Function *> order(&item);
    return std::vector<BasicBlock *>(order.begin(), order.end());
  }();

  IRBuilder<> builder(BasicBlock::Create(item.getContext(), "", &item, &item.front()));
  builder.SetInsertPoint(builder.CreateRetVoid());
  DenseMap<std::pair<BasicBlock *, BasicBlock *>, WeakTrackingVH> edges;
  for (BasicBlock *block : blocks) {
    Value *runs = builder.getInt1(always.contains(block));
    if (!always.contains(block))
      for (BasicBlock *from : predecessors(block))
        runs = builder.CreateOr(runs, edges[{from, block}]);
    for (Instruction &instruction : make_early_inc_range(drop_end(*block))) {
      if (auto *merge = dyn_cast<PHINode>(&instruction)) {
        Value *value = merge->getIncomingValue(0);
        for (BasicBlock *from : drop_begin(merge->blocks()))
          value = builder.CreateSelect(edges[{from, block}], merge->getIncomingValueForBlock(from),
                                       value);
        replace(merge, value);
        continue;
      }
      instruction.moveBefore(builder.GetInsertPoint());
      if (always.contains(block)) continue;
      instruction.dropUBImplyingAttrsAndMetadata();
      if (is_plain_access(instruction) && !reads_arguments(instruction)) guard(instruction, runs);
    }
    auto *branch = dyn_cast<BranchInst>(block->getTerminator());
    for (unsigned index = 0; branch && index < branch->getNumSuccessors(); ++index) {
      Value *taken = builder.getTrue();
      if (branch->isConditional() && branch->getSuccessor(0) != branch->getSuccessor(1))
        taken = index ? builder.CreateNot(branch->getCondition()) : branch->getCondition();
      edges[{block, branch->getSuccessor(index)}] = builder.CreateLogicalAnd(runs, taken);
    }
  }
  removeUnreachableBlocks(item);
  return true;
}

} // namespace

bool works_alone(const Instruction &instruction) {
  if (isa<AllocaInst>(instruction) || instruction.isAtomic() || instruction.isVolatile() ||
      is_ptx(instruction))
    return false;
  if (const intrinsic_row *row = intrinsic_called(&instruction))
    return row->about == intrinsic_row::subject::position || row->id == intrinsic::sample_texel;
  const auto *call = dyn_cast<CallInst>(&instruction);
  return !call || (call->getCalledFunction() && !call->mayReadOrWriteMemory());
}

AssumeInst *assume_guard(Function &item) {
  auto *branch = dyn_cast<BranchInst>(item.front().getTerminator());
  if (!branch || !branch->isConditional() || none_of(successors(branch), only_returns))
    return nullptr;
  // It will be asked ahead of the item's own stores, and of items that do not exist.
  const auto is_harmless = [](const Instruction *step) {
    return reads_arguments(*step) || (!is_plain_access(*step) && can_run_unasked(*step));
  };
  auto *condition = dyn_cast<Instruction>(branch->getCondition());
  if (!condition || !all_of(steps_towards(*condition), is_harmless)) return nullptr;
  const bool works_if = only_returns(branch->getSuccessor(1));
  IRBuilder<> builder(branch);
  CallInst *guard = builder.CreateAssumption(works_if ? condition : builder.CreateNot(condition));
  ReplaceInstWithInst(branch, BranchInst::Create(branch->getSuccessor(!works_if)));
  removeUnreachableBlocks(item);
  return cast<AssumeInst>(guard);
}

SmallVector<Instruction *> steps_towards(Instruction &result) {
  SmallPtrSet<Value *, 16> needed{&result};
  SmallVector<Instruction *> steps;
  for (Instruction &each : reverse(*result.getParent()))
    if (needed.contains(&each)) needed.insert_range(steps.emplace_back(&each)->operand_values());
  return to_vector(reverse(steps));
}

Function *straighten(Function &item) {
  constexpr unsigned longest = 120;
  if (item.getInstructionCount() > longest || !all_of(instructions(item), works_alone))
    return nullptr;
  Function *copy = copy_of(item);
  if (flatten(*copy) || (assume_guard(*copy) && flatten(*copy))) return copy;
  copy->eraseFromParent();
  return nullptr;
}

} // namespace spoke::compiler::gpu
