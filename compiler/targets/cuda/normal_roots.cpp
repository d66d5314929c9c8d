// The GPU's reciprocal square root takes three more instructions if its operand may be subnormal.
//
//   rsqrt.approx(variance + 1e-5f)    ->    rsqrt.approx.ftz(variance + 1e-5f)
#include "targets/cuda/passes.hpp"

#include <llvm/IR/IntrinsicsNVPTX.h>

using namespace llvm;

namespace spoke::compiler::cuda {

void simplify_normal_roots(Function &function) {
  for (IntrinsicInst *root : all<IntrinsicInst>(function))
    if (root->getIntrinsicID() == Intrinsic::nvvm_rsqrt_approx_f &&
        gpu::is_never_subnormal(root->getArgOperand(0)))
      root->setCalledFunction(Intrinsic::getOrInsertDeclaration(
          function.getParent(), Intrinsic::nvvm_rsqrt_approx_ftz_f));
}

} // namespace spoke::compiler::cuda
