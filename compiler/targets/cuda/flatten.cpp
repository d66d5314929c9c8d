// Makes a short work-item with branches one block, so that several can run in step.
//
//   if (c) x = *p;    ->    a = masked.load(p, c); b = masked.load(q, !c);
//   else x = *q;            x = c ? a : b
#include "targets/cuda/passes.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace spoke::compiler::cuda {
namespace {

bool is_plain_access(const Instruction &instruction) {
  return isa<LoadInst, StoreInst>(instruction) && !instruction.isAtomic() &&
         !instruction.isVolatile();
}

bool reads_arguments(const Instruction &instruction) {
  const auto *load = dyn_cast<LoadInst>(&instruction);
  return load && load->getPointerOperand()->stripInBoundsConstantOffsets() ==
                     load->getFunction()->getArg(0);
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

} // namespace

bool flatten(Function &item) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> back_edges;
  FindFunctionBackedges(item, back_edges);
  if (!back_edges.empty() || !isa<BranchInst, ReturnInst>(item.front().getTerminator()) ||
      !all_of(drop_begin(item), [](BasicBlock &block) { return all_of(block, can_run_unasked); }))
    return false;
  if (item.size() == 1) return true;

  const PostDominatorTree reached(item);
  SmallPtrSet<BasicBlock *, 8> always;
  for (BasicBlock &block : item)
    if (reached.dominates(&block, &item.front())) always.insert(&block);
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

} // namespace spoke::compiler::cuda
