#include "support/guarded_divisions.hpp"

#include "support/loops.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace spoke::compiler {
namespace {

struct mark_loops : PassInfoMixin<mark_loops> {
  static PreservedAnalyses run(Function &function, FunctionAnalysisManager &analyses) {
    const auto &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
    for (Loop *loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder()) {
      const auto is_guarded_division = [&](const Instruction *step) {
        return step->isIntDivRem() && !isSafeToSpeculativelyExecute(step) &&
               !(loop->getLoopLatch() &&
                 dominators.dominates(step->getParent(), loop->getLoopLatch()));
      };
      if (loop->isInnermost() && any_of(instructions_of(*loop), is_guarded_division))
        addStringMetadataToLoop(loop, "llvm.loop.isvectorized", 1);
    }
    return PreservedAnalyses::all();
  }
};

} // namespace

void keep_guarded_divisions_scalar(PassBuilder &builder) {
  builder.registerVectorizerStartEPCallback(
      [](FunctionPassManager &passes, auto) { passes.addPass(mark_loops()); });
}

} // namespace spoke::compiler
