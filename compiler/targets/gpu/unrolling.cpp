// A GPU hides latency with independent instructions, so it wants loops unrolled much further than
// LLVM's NVPTX cost model does.
//
//   for (...) { short body }    ->    #pragma unroll 8
#include "support/loops.hpp"
#include "targets/gpu/passes.hpp"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace spoke::compiler::gpu {

namespace {

/// ptxas makes a predicate of a short `if`, but keeps the branches of anything more.
bool keeps_branches(const Loop &loop, const BasicBlock &block) {
  const BasicBlock *test = block.getSinglePredecessor();
  return &block != loop.getHeader() && test && !loop.isLoopExiting(test) &&
         !is_contained(successors(test), block.getSingleSuccessor());
}

/// Such a loop shares out work among a group's items, and so has few rounds, which only a division
/// could count.
bool strides_by_group(const Loop &loop, ScalarEvolution &evolution) {
  const SCEV *rounds = evolution.getBackedgeTakenCount(&loop);
  return !isa<SCEVCouldNotCompute>(rounds) && SCEVExprContains(rounds, [](const SCEV *part) {
    const auto *quotient = dyn_cast<SCEVUDivExpr>(part);
    return quotient && SCEVExprContains(quotient->getRHS(), [](const SCEV *factor) {
             const auto *unknown = dyn_cast<SCEVUnknown>(factor);
             return unknown && (is_call_of(unknown->getValue(), intrinsic::local_size) ||
                                callee_name(unknown->getValue()).contains("sreg.ntid"));
           });
  });
}

/// 0 leaves it to LLVM and ptxas.
unsigned copies_for(const Loop &loop, ScalarEvolution &evolution) {
  constexpr unsigned budget = 384, most_special_functions = 16;
  constexpr unsigned copies_with_branches = 2, usual_copies = 8, most_copies = 32;
  const auto body = instructions_of(loop);
  if (any_of(body, must_stay_rolled)) return 0;
  const unsigned size = body.size(), special = count_if(body, is_special_function);
  const bool loads_from_afar =
      any_of(body, [](const Instruction *step) { return reads_global_memory(*step); });
  if (!loads_from_afar && strides_by_group(loop, evolution)) return 1;
  // As in a binary search, each copy would keep its test and wait for the one before it.
  const bool overlaps = has_loads_to_overlap(loop);
  if (!overlaps && !writes(loop) &&
      isa<SCEVCouldNotCompute>(evolution.getBackedgeTakenCount(&loop)))
    return 0;

  unsigned wanted = usual_copies;
  if (loads_from_afar && !overlaps && loop.getNumBlocks() > 3) wanted = copies_with_branches;
  // A loop that does little but load has all its copies' loads in flight together. Any more work
  // would want registers, and so leave room for fewer threads.
  else if (overlaps && !writes(loop) && size * most_copies <= budget)
    wanted = most_copies;
  const unsigned copies = bit_floor(
      std::min({wanted, budget / size, special ? most_special_functions / special : wanted}));
  return copies > 1 ? copies : 0;
}

} // namespace

bool must_stay_rolled(const Instruction *step) {
  const auto *call = dyn_cast<CallInst>(step);
  return isa<AtomicCmpXchgInst>(step) || (call && call->isConvergent());
}

void ask_for_unrolling(Function &function) {
  loop_analyses analyses(function);
  for (Loop *loop : analyses.loops.getLoopsInPreorder())
    if (loop->isInnermost() && hasUnrollTransformation(loop) == TM_Unspecified &&
        loop->getExitingBlock() == loop->getLoopLatch())
      if (const unsigned copies = copies_for(*loop, analyses.evolution))
        addStringMetadataToLoop(loop, "llvm.loop.unroll.count", copies);
}

bool has_loads_to_overlap(const Loop &loop) {
  SetVector<const Value *> loaded, carried;
  const auto add_users = [&](SetVector<const Value *> &found) {
    for (std::size_t next = 0; next < found.size(); ++next)
      for (const User *user : found[next]->users())
        if (loop.contains(cast<Instruction>(user))) found.insert(user);
  };
  SmallVector<const LoadInst *> loads;
  for (const Instruction *each : instructions_of(loop))
    if (reads_global_memory(*each)) loaded.insert(loads.emplace_back(cast<LoadInst>(each)));
  add_users(loaded);
  for (const PHINode &variable : loop.getHeader()->phis())
    if (loaded.contains(&variable)) carried.insert(&variable);
  add_users(carried);
  return any_of(loads, [&](const LoadInst *load) {
    return !carried.contains(load) && !keeps_branches(loop, *load->getParent());
  });
}

bool gains_from_depth(Function &item) {
  constexpr unsigned longest_item = 450, longest_round = 32;
  if (item.getInstructionCount() > longest_item) return false;
  loop_analyses analyses(item);
  const auto suits = [&](const Loop *loop) {
    const auto body = instructions_of(*loop);
    if (any_of(body, [](const Instruction *step) {
          return step->mayWriteToMemory() || must_stay_rolled(step) || is_special_function(step);
        }))
      return false;
    // It has not been rotated yet, so its test is a block of its own.
    return loop->getNumBlocks() <= 2 && body.size() <= longest_round &&
           has_loads_to_overlap(*loop) && !analyses.evolution.getSmallConstantTripCount(loop) &&
           hasUnrollTransformation(loop) == TM_Unspecified;
  };
  return any_of(analyses.loops.getLoopsInPreorder(), suits);
}

bool only_gathers_in_loops(Function &item) {
  constexpr unsigned longest = 120;
  if (item.getInstructionCount() > longest) return false;
  const DominatorTree dominators(item);
  const LoopInfo loops(dominators);
  bool gathers = false;
  for (const Instruction &each : instructions(item)) {
    const bool is_in_loop = loops.getLoopFor(each.getParent());
    if (isa<AllocaInst>(each) || math_function_called(&each) ||
        (is_in_loop && each.mayWriteToMemory()))
      return false;
    gathers |= is_in_loop && reads_global_memory(each);
  }
  return gathers;
}

} // namespace spoke::compiler::gpu
