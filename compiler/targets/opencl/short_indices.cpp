// NVIDIA's driver makes one address of another by adding a constant, and takes a sign extension not
// to wrap in between. So these may read places that are always 64 apart:
//
//   table[(char)x] + table[(char)(x + 64)]
//
// The source hides such indices from it. An `int` that wraps would leave any array, and stays.
#include "targets/opencl/passes.hpp"

#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace spoke::compiler::opencl {
namespace {

bool extends_short_number(const Instruction &step) {
  if (isa<SExtInst>(step))
    return step.getOperand(0)->getType()->getIntegerBitWidth() < 32 &&
           !isa<LoadInst>(step.getOperand(0));
  std::uint64_t shift = 0;
  return match(&step, m_AShr(m_BinOp(), m_ConstantInt(shift))) &&
         step.getType()->getIntegerBitWidth() - shift < 32;
}

} // namespace

DenseSet<const Instruction *> short_signed_indices(Function &kernel) {
  SetVector<const Instruction *> sources;
  for (const Instruction &each : instructions(kernel))
    if (isa<GetElementPtrInst, IntToPtrInst>(each)) sources.insert(&each);
  DenseSet<const Instruction *> found;
  for (std::size_t next = 0; next < sources.size(); ++next) {
    if (extends_short_number(*sources[next])) {
      found.insert(sources[next]);
      continue;
    }
    for (const Value *operand : sources[next]->operand_values())
      if (isa<BinaryOperator, CastInst, PHINode, SelectInst>(operand))
        sources.insert(cast<Instruction>(operand));
  }
  return found;
}

} // namespace spoke::compiler::opencl
