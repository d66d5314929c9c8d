// NVIDIA's driver cuts a loop in two where its body compares the counter with a bound. It finds the
// place of the cut with the signedness of the loop's own test, so this runs the body for m = -5:
//
//   for (uint k = 0; k < n; ++k) if ((int)k <= m) body(k);
//
// The source hides such counters from it. The driver itself changes the signedness of tests, so
// those that agree here are not safe either.
#include "support/loops.hpp"
#include "targets/opencl/passes.hpp"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>

using namespace llvm;

namespace spoke::compiler::opencl {
namespace {

const Loop *loop_counted_by(Value *value, ScalarEvolution &evolution) {
  const SCEV *expression = evolution.getSCEV(value);
  while (const auto *conversion = dyn_cast<SCEVCastExpr>(expression))
    expression = conversion->getOperand();
  const auto *counter = dyn_cast<SCEVAddRecExpr>(expression);
  return counter ? counter->getLoop() : nullptr;
}

bool only_ends(const Loop &loop, const ICmpInst &test) {
  return all_of(test.users(), [&](const User *user) {
    const auto *branch = dyn_cast<BranchInst>(user);
    return branch && loop.contains(branch) && loop.isLoopExiting(branch->getParent());
  });
}

} // namespace

DenseSet<const Use *> counters_in_tests(Function &kernel) {
  loop_analyses analyses(kernel);
  DenseSet<const Use *> counters;
  for (ICmpInst *test : all<ICmpInst>(kernel)) {
    if (test->isEquality() || !test->getOperand(0)->getType()->isIntegerTy()) continue;
    for (const Use &side : test->operands())
      if (const Loop *loop = loop_counted_by(side, analyses.evolution);
          loop && loop->contains(test) && !only_ends(*loop, *test))
        counters.insert(&side);
  }
  return counters;
}

} // namespace spoke::compiler::opencl
