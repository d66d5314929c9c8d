// An `int` that comes from an id is a size_t cut short, so LLVM computes it in the upper half of 64
// bits. That takes a GPU two instructions for each one, and hides the index from its wide multiply.
//
//   ((group << 41) + (item << 32)) >> 28    ->    long(int(group << 9) + int(item)) << 4
#include "targets/gpu/passes.hpp"

#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace spoke::compiler::gpu {
namespace {

class narrower {
public:
  /// The upper half of a number whose lower half is sure to be 0; otherwise null.
  Value *upper_half(Value *wide, unsigned depth = 8) {
    if (const auto *number = dyn_cast<ConstantInt>(wide))
      return number->getValue().countr_zero() < 32
                 ? nullptr
                 : ConstantInt::get(wide->getContext(), number->getValue().extractBits(32, 32));
    auto *operation = dyn_cast<BinaryOperator>(wide);
    if (!operation || depth == 0) return nullptr;
    if (const auto known = halves_.find(wide); known != halves_.end()) return known->second;
    Value *half = compute(*operation, depth - 1);
    return halves_[wide] = half;
  }

private:
  Value *compute(BinaryOperator &operation, unsigned depth) {
    IRBuilder<> builder(&operation);
    Value *left = operation.getOperand(0), *right = operation.getOperand(1);
    const auto lower_half = [&](Value *wide) {
      return builder.CreateTrunc(wide, builder.getInt32Ty());
    };
    if (std::uint64_t shift = 0;
        match(&operation, m_Shl(m_Value(), m_ConstantInt(shift))) && shift >= 32 && shift < 64)
      return builder.CreateShl(lower_half(left), shift - 32);
    const Instruction::BinaryOps kind = operation.getOpcode();
    if (!is_contained({Instruction::Add, Instruction::Sub, Instruction::Mul}, kind) &&
        !operation.isBitwiseLogicOp())
      return nullptr;
    Value *a = upper_half(left, depth), *b = upper_half(right, depth);
    if (kind != Instruction::Mul) return a && b ? builder.CreateBinOp(kind, a, b) : nullptr;
    if (a) return builder.CreateMul(a, lower_half(right));
    return b ? builder.CreateMul(lower_half(left), b) : nullptr;
  }

  DenseMap<Value *, Value *> halves_;
};

} // namespace

void narrow_indices(Function &function) {
  narrower narrow;
  for (BinaryOperator *index : all<BinaryOperator>(function)) {
    Value *wide = nullptr;
    std::uint64_t shift = 0;
    if (!index->getType()->isIntegerTy(64) ||
        !match(index, m_AShr(m_Value(wide), m_ConstantInt(shift))) || shift == 0 || shift > 32)
      continue;
    if (Value *half = narrow.upper_half(wide)) {
      IRBuilder<> builder(index);
      index->replaceAllUsesWith(
          builder.CreateShl(builder.CreateSExt(half, index->getType()), 32 - shift));
    }
  }
  erase_unused(function);
}

} // namespace spoke::compiler::gpu
