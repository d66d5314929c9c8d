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
  constexpr unsigned budget = 384, most_copies = 8;
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  for (Loop *loop : loops.getLoopsInPreorder()) {
    if (!loop->isInnermost() || hasUnrollTransformation(loop) != TM_Unspecified ||
        loop->getExitingBlock() != loop->getLoopLatch())
      continue;
    unsigned size = 0;
    bool is_suited = true;
    for (const BasicBlock *block : loop->blocks())
      for (const Instruction &instruction : *block) {
        ++size;
        const auto *call = dyn_cast<CallInst>(&instruction);
        is_suited &= !isa<AtomicCmpXchgInst>(instruction) && !(call && call->isConvergent());
      }
    if (const unsigned copies = std::min(bit_floor(budget / size), most_copies);
        is_suited && copies > 1)
      addStringMetadataToLoop(loop, "llvm.loop.unroll.count", copies);
  }
}

} // namespace spoke::compiler::cuda
