#include "targets/host/budget.hpp"

#include "support/ir.hpp"

using namespace llvm;

namespace spoke::compiler::host {
namespace {

std::uint64_t weight_of(const Instruction &instruction) {
  Type *type = instruction.getType();
  if (type->isVoidTy() && instruction.getNumOperands()) type = instruction.getOperand(0)->getType();
  const auto *vector = dyn_cast<FixedVectorType>(type);
  if (!vector) return 1;
  if (const auto *call = dyn_cast<IntrinsicInst>(&instruction)) {
    // Without an instruction for these, each lane has its address taken out, and its value put in.
    const Intrinsic::ID id = call->getIntrinsicID();
    if (is_contained({Intrinsic::masked_gather, Intrinsic::masked_scatter,
                      Intrinsic::experimental_vp_strided_load,
                      Intrinsic::experimental_vp_strided_store},
                     id))
      return 4 * vector->getNumElements();
    if ((id == Intrinsic::masked_load || id == Intrinsic::masked_store) &&
        vector->getScalarSizeInBits() < 32)
      return vector->getNumElements();
  }
  return divideCeil(instruction.getDataLayout().getTypeSizeInBits(type), 256);
}

} // namespace

std::uint64_t weight_of(const Function &function) {
  std::uint64_t weight = 0;
  for (const Instruction &instruction : instructions(function)) weight += weight_of(instruction);
  return weight;
}

} // namespace spoke::compiler::host
