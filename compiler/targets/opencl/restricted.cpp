// Neither form can tell a driver what `__restrict` promises, so loops make use of it here. What one
// loads and stores at a fixed address stays in a variable meanwhile.
//
//   for (...) *sum += terms[k]    ->    s = *sum; for (...) s += terms[k]; *sum = s
#include "support/alias_scopes.hpp"
#include "targets/opencl/passes.hpp"

#include <llvm/Analysis/LoopInfo.h>

using namespace llvm;

namespace spoke::compiler::opencl {
namespace {

/// Its address may yet be computed within the loop.
bool is_fixed(const Value *value, const Loop &loop, unsigned depth = 4) {
  if (loop.isLoopInvariant(value)) return true;
  return depth > 0 && isa<GetElementPtrInst, CastInst, BinaryOperator>(value) &&
         all_of(cast<User>(value)->operands(),
                [&](const Value *operand) { return is_fixed(operand, loop, depth - 1); });
}

bool may_gain(Function &item) {
  // Turning a loop puts it under a condition, where PoCL mistakes barriers.
  if (any_of(all<CallInst>(item), [](const CallInst *call) { return call->isConvergent(); }))
    return false;
  const LoopInfo loops{DominatorTree(item)};
  return any_of(all<StoreInst>(item), [&](const StoreInst *store) {
    const Loop *loop = loops.getLoopFor(store->getParent());
    return loop && store->hasMetadata(LLVMContext::MD_alias_scope) &&
           is_fixed(store->getPointerOperand(), *loop);
  });
}

} // namespace

void use_restricted_pointers(Function &item) {
  restore_alias_scopes(item);
  if (may_gain(item)) run_passes(item, "loop-mssa(licm,loop-rotate,licm),instsimplify,simplifycfg");
  // They would not hold between the items of a variant.
  set_aside_alias_scopes(item);
}

} // namespace spoke::compiler::opencl
