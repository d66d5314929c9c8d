// A GPU hides latency with independent instructions, so it wants loops unrolled much further than
// LLVM's NVPTX cost model does.
//
//   for (...) { short body }    ->    #pragma unroll 8
#include "support/loops.hpp"
#include "targets/cuda/passes.hpp"

#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace spoke::compiler::cuda {

void ask_for_unrolling(Function &function) {
  constexpr unsigned budget = 384, usual_copies = 8, most_copies = 32;
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  for (Loop *loop : loops.getLoopsInPreorder()) {
    if (!loop->isInnermost() || hasUnrollTransformation(loop) != TM_Unspecified ||
        loop->getExitingBlock() != loop->getLoopLatch())
      continue;
    unsigned size = 0;
    bool is_suited = true, writes = false, loads_from_afar = false;
    for (const BasicBlock *block : loop->blocks())
      for (const Instruction &instruction : *block) {
        ++size;
        const auto *call = dyn_cast<CallInst>(&instruction);
        writes |= instruction.mayWriteToMemory();
        loads_from_afar |= reads_global_memory(instruction);
        is_suited &= !isa<AtomicCmpXchgInst>(instruction) && !(call && call->isConvergent());
      }
    // A loop that does little but load has all its copies' loads in flight together. Any more work
    // would want registers, and so leave room for fewer threads.
    const unsigned wanted =
        loads_from_afar && !writes && size * most_copies <= budget ? most_copies : usual_copies;
    if (const unsigned copies = std::min(bit_floor(budget / size), wanted); is_suited && copies > 1)
      addStringMetadataToLoop(loop, "llvm.loop.unroll.count", copies);
  }
}

bool has_loads_to_overlap(const Loop &loop) {
  SetVector<const Value *> loaded, carried;
  const auto add_users = [&](SetVector<const Value *> &found) {
    for (std::size_t next = 0; next < found.size(); ++next)
      for (const User *user : found[next]->users())
        if (loop.contains(cast<Instruction>(user))) found.insert(user);
  };
  SmallVector<const LoadInst *> loads;
  for (const BasicBlock *block : loop.blocks())
    for (const Instruction &each : *block)
      if (reads_global_memory(each)) loaded.insert(loads.emplace_back(cast<LoadInst>(&each)));
  add_users(loaded);
  for (const PHINode &variable : loop.getHeader()->phis())
    if (loaded.contains(&variable)) carried.insert(&variable);
  add_users(carried);
  return any_of(loads, [&](const LoadInst *load) { return !carried.contains(load); });
}

bool gains_from_depth(Function &item) {
  constexpr unsigned longest_item = 400, longest_round = 32;
  if (item.getInstructionCount() > longest_item) return false;
  loop_analyses analyses(item);
  const auto suits = [&](const Loop *loop) {
    unsigned size = 0;
    for (const BasicBlock *block : loop->blocks())
      for (const Instruction &each : *block) {
        const auto *call = dyn_cast<CallInst>(&each);
        if (each.mayWriteToMemory() || math_function_called(&each) ||
            (call && call->isConvergent()))
          return false;
        ++size;
      }
    // It has not been rotated yet, so its test is a block of its own.
    return loop->getNumBlocks() <= 2 && size <= longest_round && has_loads_to_overlap(*loop) &&
           !analyses.evolution.getSmallConstantTripCount(loop) &&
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

} // namespace spoke::compiler::cuda
