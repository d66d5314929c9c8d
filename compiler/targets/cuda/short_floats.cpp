// The GPU rounds to bfloat16 in one instruction, and computes with two halves or bfloat16s at once.
//
//   __spoke_as_bfloat16(bits, widened(a) + widened(b))    ->    fadd bfloat a, b
//   fadd half a0, b0; fadd half a1, b1                    ->    fadd <2 x half> a, b
#include "targets/cuda/passes.hpp"

#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace spoke::compiler::cuda {
namespace {

/// The bfloat16 whose bits a float was made from, or null.
Value *before_widening(IRBuilder<> &builder, Value *real) {
  Value *bits = nullptr;
  if (const auto *constant = dyn_cast<ConstantFP>(real)) {
    const APInt all = constant->getValue().bitcastToAPInt();
    if (all.countr_zero() >= 16) bits = builder.getInt(all.extractBits(16, 16));
  } else if (match(real, m_BitCast(m_Shl(m_Value(bits), m_SpecificInt(16))))) {
    bits = builder.CreateTrunc(bits, builder.getInt16Ty());
  } else if (match(real, m_BitCast(m_And(m_Value(bits), m_SpecificInt(0xffff0000))))) {
    bits = builder.CreateTrunc(builder.CreateLShr(bits, 16), builder.getInt16Ty());
  } else {
    return nullptr;
  }
  return bits ? builder.CreateBitCast(bits, builder.getBFloatTy()) : nullptr;
}

/// A float has over twice a bfloat16's digits, so to round to it first changes no result.
Value *rounded(IRBuilder<> &builder, Value *real) {
  auto *operation = dyn_cast<BinaryOperator>(real);
  if (operation && is_contained({Instruction::FAdd, Instruction::FSub, Instruction::FMul},
                                operation->getOpcode()))
    if (Value *left = before_widening(builder, operation->getOperand(0)))
      if (Value *right = before_widening(builder, operation->getOperand(1)))
        return builder.CreateBinOp(operation->getOpcode(), left, right);
  return builder.CreateFPTrunc(real, builder.getBFloatTy());
}

/// False unless the integer is made of whole bfloat16s.
bool find_lanes(Value *bits, std::uint64_t shift, MutableArrayRef<Value *> lanes) {
  Value *part = nullptr, *other = nullptr;
  std::uint64_t more = 0;
  if (match(bits, m_DisjointOr(m_Value(part), m_Value(other))))
    return find_lanes(part, shift, lanes) && find_lanes(other, shift, lanes);
  if (match(bits, m_NUWShl(m_Value(part), m_ConstantInt(more))))
    return find_lanes(part, shift + more, lanes);
  if (match(bits, m_ZExt(m_Value(part)))) return find_lanes(part, shift, lanes);
  if (!match(bits, m_BitCast(m_Value(part))) || !part->getType()->isBFloatTy() || shift % 16 ||
      shift / 16 >= lanes.size() || lanes[shift / 16])
    return false;
  lanes[shift / 16] = part;
  return true;
}

/// A bfloat16 holds an integer, so a vec of them is stored as a longer one. LLVM's vectoriser
/// starts from vectors.
void store_as_vector(StoreInst &store) {
  const Type *type = store.getAccessType();
  if (!store.isSimple() || !(type->isIntegerTy(32) || type->isIntegerTy(64))) return;
  SmallVector<Value *> lanes(type->getIntegerBitWidth() / 16);
  if (!find_lanes(store.getValueOperand(), 0, lanes) || is_contained(lanes, nullptr)) return;
  IRBuilder<> builder(&store);
  Value *words = PoisonValue::get(FixedVectorType::get(builder.getInt32Ty(), lanes.size() / 2));
  for (std::uint64_t word = 0; word < lanes.size() / 2; ++word) {
    Value *pair = PoisonValue::get(FixedVectorType::get(builder.getBFloatTy(), 2));
    for (const std::uint64_t lane : {0, 1})
      pair = builder.CreateInsertElement(pair, lanes[2 * word + lane], lane);
    words =
        builder.CreateInsertElement(words, builder.CreateBitCast(pair, builder.getInt32Ty()), word);
  }
  store.setOperand(0, words);
}

} // namespace

void use_bfloat16(Function &function) {
  for (CallInst *call : calls_of(function, intrinsic::as_bfloat16)) {
    IRBuilder<> builder(call);
    replace(call, builder.CreateBitCast(rounded(builder, call->getArgOperand(1)), call->getType()));
  }
}

Error pack_short_floats(unit &code) {
  const auto computes = [](const Instruction *each) {
    return each->getType()->is16bitFPTy() && isa<BinaryOperator, IntrinsicInst>(each);
  };
  if (count_if(all(code.ir), computes) < 2) return Error::success();
  for (StoreInst *store : all<StoreInst>(code.ir)) store_as_vector(*store);
  return run_passes(code.ir, "function(dce,slp-vectorizer,instcombine<no-verify-fixpoint>)",
                    code.machine);
}

} // namespace spoke::compiler::cuda
