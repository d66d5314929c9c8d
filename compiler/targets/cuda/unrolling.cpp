// A GPU hides latency with independent instructions, so it wants loops unrolled much further than
// LLVM's NVPTX cost model does.
//
//   for (...) { short body }    ->    #pragma unroll 8
#include "targets/cuda/passes.hpp"

#include <llvm/Analysis/LoopInfo.h>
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
