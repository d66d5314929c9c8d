// No load moves across a barrier, so a loop that has one waits for memory in each of its rounds.
// A prefetch changes nothing and never faults, so each round asks for what the next one will load.
//
//   for (; i < n; i += step) { x = in[i]; ...barrier... }
//     ->  for (; i < n; i += step) { x = in[i]; if (i + step < n) prefetch(&in[i + step]); ... }
#include "support/loops.hpp"
#include "targets/cuda/passes.hpp"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

using namespace llvm;

namespace spoke::compiler::cuda {
namespace {

constexpr std::size_t most_streams = 4;
constexpr std::int64_t sector_bytes = 32;

bool is_barrier(const Instruction *step) {
  return callee_name(step).starts_with("llvm.nvvm.barrier.cta.");
}

struct stream {
  LoadInst *load;
  const SCEVAddRecExpr *address;
};

/// One load for each sector that moves by a fixed step.
SmallVector<stream> find_streams(const Loop &loop, loop_analyses &analyses) {
  ScalarEvolution &evolution = analyses.evolution;
  SmallVector<stream> found;
  for (Instruction *step : instructions_of(loop)) {
    auto *load = dyn_cast<LoadInst>(step);
    if (!load || !load->isSimple() || !gpu::reads_global_memory(*load)) continue;
    const auto *address = dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(load->getPointerOperand()));
    if (!address || address->getLoop() != &loop || !address->isAffine()) continue;
    const auto is_near = [](const std::optional<APInt> &bytes) {
      return bytes && bytes->abs().ult(sector_bytes);
    };
    const auto shares_sector = [&](const stream &other) {
      return is_near(evolution.computeConstantDifference(address, other.address));
    };
    if (!is_near(
            evolution.computeConstantDifference(address->getPostIncExpr(evolution), address)) &&
        none_of(found, shares_sector))
      found.push_back({load, address});
  }
  return found;
}

/// Computes it at the start of a round. Null if it depends on what the round does.
Value *foresee(Value *value, const Loop &loop, IRBuilder<> &builder, unsigned depth = 4) {
  auto *step = dyn_cast<Instruction>(value);
  if (!step || !loop.contains(step) ||
      (isa<PHINode>(step) && step->getParent() == loop.getHeader()))
    return value;
  if (depth == 0 || !isa<BinaryOperator, CastInst, ICmpInst, SelectInst, GetElementPtrInst>(step) ||
      step->isIntDivRem())
    return nullptr;
  SmallVector<Value *> operands;
  for (Value *operand : step->operand_values())
    if (!operands.emplace_back(foresee(operand, loop, builder, depth - 1))) return nullptr;
  Instruction *copy = builder.Insert(step->clone());
  copy->dropPoisonGeneratingAnnotations();
  for (auto &&[use, operand] : zip(copy->operands(), operands)) use = operand;
  return copy;
}

/// Whether a further round follows this one, if that can be told.
Value *goes_on(const Loop &loop) {
  auto *branch = dyn_cast<BranchInst>(loop.getLoopLatch()->getTerminator());
  if (!branch || !branch->isConditional()) return nullptr;
  IRBuilder<> builder(&*loop.getHeader()->getFirstInsertionPt());
  Value *test = foresee(branch->getCondition(), loop, builder);
  if (!test) return nullptr;
  test = builder.CreateFreeze(test);
  return branch->getSuccessor(0) == loop.getHeader() ? test : builder.CreateNot(test);
}

void prefetch_if(IRBuilder<> &builder, Value *condition, Value *address) {
  auto *type =
      FunctionType::get(builder.getVoidTy(), {builder.getInt1Ty(), address->getType()}, false);
  CallInst *call = builder.CreateCall(InlineAsm::get(type, "@$0 prefetch.L2 [$1];", "b,l", true),
                                      {condition, address});
  // Loads on both sides of it may still be joined.
  call->setOnlyAccessesInaccessibleMemory();
  call->setDoesNotThrow();
  call->addFnAttr(Attribute::WillReturn);
}

} // namespace

void prefetch_past_barriers(Function &function) {
  if (none_of(all(function), is_barrier)) return;
  run_passes(function, "loop-simplify");
  loop_analyses analyses(function);
  SCEVExpander expander(analyses.evolution, "");
  for (Loop *loop : analyses.loops.getLoopsInPreorder()) {
    if (!loop->getLoopPreheader() || !loop->getLoopLatch() ||
        none_of(instructions_of(*loop), is_barrier))
      continue;
    const SmallVector<stream> streams = find_streams(*loop, analyses);
    Value *const has_next =
        streams.empty() || streams.size() > most_streams ? nullptr : goes_on(*loop);
    if (!has_next) continue;
    Instruction *before = loop->getLoopPreheader()->getTerminator();
    for (const auto &[load, address] : streams) {
      const SCEV *step = address->getStepRecurrence(analyses.evolution);
      if (!expander.isSafeToExpandAt(step, before)) continue;
      Value *bytes = expander.expandCodeFor(step, step->getType(), before);
      IRBuilder<> builder(load->getNextNode());
      prefetch_if(builder, has_next, builder.CreatePtrAdd(load->getPointerOperand(), bytes));
    }
  }
}

} // namespace spoke::compiler::cuda
