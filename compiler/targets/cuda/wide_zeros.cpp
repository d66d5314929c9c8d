// ptxas 13.0 clears a pair of registers with a slow instruction. If a wide product overwrites them
// under a condition, it waits only for the product, and so may read the pair before it is clear.
// It clears no pair for a zero that it does not know.
//
//   select %c, i64 %x, i64 0    ->    select %c, i64 %x, i64 asm("%nctaid.z >> 16")
#include "targets/cuda/passes.hpp"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace spoke::compiler::cuda {
namespace {

/// Null is 0 among global addresses too. Other spaces have addresses of 32 bits in the GPU.
bool takes_a_pair(const Type *type) {
  return type->isIntegerTy(64) ||
         (type->isPointerTy() && type->getPointerAddressSpace() <= global_space);
}

bool is_zero(const Value *value) {
  return takes_a_pair(value->getType()) && match(value->stripPointerCasts(), m_Zero());
}

/// A counter keeps its plain start, without which ptxas could not unroll its loop whole.
bool may_choose_a_product(Instruction &choice) {
  return any_of(choice.operand_values(), [&](Value *each) {
    return each->getType() == choice.getType() && !isa<Constant>(each) &&
           !match(each, m_AddLike(m_Specific(&choice), m_Constant()));
  });
}

} // namespace

CallInst *hidden_zero(Function &function, Type *type) {
  // No grid has 2^16 blocks along z.
  constexpr StringRef code =
      "{ .reg .b32 low; mov.u32 low, %nctaid.z; shr.u32 low, low, 16; cvt.u64.u32 $0, low; }";
  IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  CallInst *zero = builder.CreateCall(
      InlineAsm::get(FunctionType::get(type, false), code, "=l", /*hasSideEffects=*/false));
  zero->setDoesNotAccessMemory();
  return zero;
}

void hide_wide_zeros(Function &function) {
  SmallDenseMap<Type *, Value *> zeros;
  for (Instruction *choice : all(function)) {
    if (!isa<PHINode, SelectInst>(choice) || !may_choose_a_product(*choice)) continue;
    for (Use &operand : choice->operands()) {
      if (!is_zero(operand)) continue;
      Value *&zero = zeros[operand->getType()];
      if (!zero) zero = hidden_zero(function, operand->getType());
      operand = zero;
    }
  }
}

} // namespace spoke::compiler::cuda
