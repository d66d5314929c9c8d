// A mask has a bit for each lane. It is kept as an integer, since AVX2 has no register for it, and
// since the questions that are asked most often, "any?" and "all?", are then free. Where lanes
// compare their place with a bound, no vector is needed to find it.
//
//   i < n    ->    (1 << min(n - first i, 16)) - 1
#include "targets/host/passes.hpp"
#include "targets/host/widener.hpp"

#include <llvm/Analysis/ConstantFolding.h>

using namespace llvm;

namespace spoke::compiler::host {
namespace {

/// A test that only selects values is better made in vectors.
bool may_decide_branch(const Instruction &test) {
  return any_of(test.users(), [](const User *user) {
    return isa<BranchInst>(user) || user->getType()->isIntegerTy(1);
  });
}

Value *lowest_bits(IRBuilder<> &builder, Value *count) {
  return builder.CreateSub(
      builder.CreateShl(builder.getInt64(1), builder.CreateZExt(count, builder.getInt64Ty())),
      builder.getInt64(1));
}

/// The lanes n for which `low + n * stride`, which does not wrap, passes the test. Higher bits are
/// arbitrary.
Value *passing_lanes(IRBuilder<> &builder, ICmpInst::Predicate test, Value *low,
                     std::uint64_t stride, Value *bound, unsigned lanes) {
  const auto number = [&](std::uint64_t value) { return ConstantInt::get(low->getType(), value); };
  if (test == ICmpInst::ICMP_NE || ICmpInst::isGT(test) || ICmpInst::isGE(test))
    return builder.CreateNot(
        passing_lanes(builder, ICmpInst::getInversePredicate(test), low, stride, bound, lanes));
  Value *distance = builder.CreateBinaryIntrinsic(Intrinsic::umin, builder.CreateSub(bound, low),
                                                  number(lanes * stride));
  Value *below =
      builder.CreateUDiv(builder.CreateAdd(distance, number(stride - 1)), number(stride));
  Value *up_to = builder.CreateAdd(builder.CreateUDiv(distance, number(stride)), number(1));
  if (test == ICmpInst::ICMP_EQ)
    return builder.CreateXor(lowest_bits(builder, up_to), lowest_bits(builder, below));
  return builder.CreateSelect(builder.CreateICmp(test, low, bound),
                              lowest_bits(builder, ICmpInst::isLT(test) ? below : up_to),
                              builder.getInt64(0));
}

} // namespace

Value *widener::from_bits(Value *bits) {
  Type *type = wide_type(builder_.getInt1Ty());
  if (auto *known = dyn_cast<Constant>(bits))
    return ConstantFoldCastOperand(Instruction::BitCast, known, type, scalar_.getDataLayout());
  return builder_.CreateBitCast(bits, type);
}

Value *widener::mask_bits(Value *mask) { return bits_of_mask(builder_, mask); }

Value *widener::bits_of(Value *condition) {
  if (!shapes_.of(condition).is_uniform()) return mask_bits(vector(condition));
  if (isa<Constant>(condition)) return mask_bits(splat(condition));
  return builder_.CreateSExt(builder_.CreateFreeze(first(condition)), builder_.getIntNTy(lanes_));
}

Value *widener::is_full() { return is_full_mask(builder_, mask_); }

Value *widener::both(Value *one, Value *other) {
  if (one == builder_.getTrue()) return other;
  return other == builder_.getTrue() ? one : builder_.CreateLogicalAnd(one, other);
}

Value *widener::blend_bits(Value *mask, Value *chosen, Value *other) {
  Value *bits = mask_bits(mask);
  Value *taken = builder_.CreateAnd(bits, chosen);
  return builder_.CreateOr(taken, builder_.CreateAnd(builder_.CreateNot(bits), other));
}

Value *widener::combine_bits(Instruction &logic) {
  if (!logic.getType()->isIntegerTy(1) ||
      !(logic.isBitwiseLogicOp() || isa<SelectInst, FreezeInst>(logic)) ||
      !all_of(logic.operands(), [&](Value *operand) {
        return shapes_.of(operand).is_uniform() || isa<BitCastInst>(vector(operand));
      }))
    return nullptr;
  SmallVector<Value *, 3> bits;
  for (Value *operand : logic.operands()) bits.push_back(bits_of(operand));
  if (isa<FreezeInst>(logic)) return from_bits(bits[0]);
  if (isa<SelectInst>(logic)) return from_bits(blend_bits(from_bits(bits[0]), bits[1], bits[2]));
  return from_bits(builder_.CreateBinOp(cast<BinaryOperator>(logic).getOpcode(), bits[0], bits[1]));
}

Value *widener::compare_places(ICmpInst &test) {
  constexpr std::int64_t longest_stride = 1 << 16;
  const bool is_swapped = shapes_.of(test.getOperand(0)).is_uniform();
  Value *place = test.getOperand(is_swapped), *limit = test.getOperand(!is_swapped);
  const std::int64_t stride = shapes_.of(place).stride;
  const unsigned width = place->getType()->getScalarSizeInBits();
  if ((width != 32 && width != 64) || stride == 0 || stride > longest_stride ||
      stride < -longest_stride || !shapes_.of(limit).is_uniform() || !may_decide_branch(test))
    return nullptr;

  const ICmpInst::Predicate written = is_swapped ? test.getSwappedPredicate() : test.getPredicate();
  ICmpInst::Predicate asked = written;
  Value *low = builder_.CreateFreeze(first(place)), *bound = builder_.CreateFreeze(first(limit));
  if (stride < 0) { // complements run the other way
    low = builder_.CreateNot(low), bound = builder_.CreateNot(bound);
    asked = ICmpInst::getSwappedPredicate(asked);
  }
  // Equality is a matter of the distance alone, so it holds even where the places wrap.
  Value *holds = is_linear(place);
  if (!test.isEquality()) {
    const APInt highest =
        test.isSigned() ? APInt::getSignedMaxValue(width) : APInt::getMaxValue(width);
    holds = both(holds,
                 builder_.CreateICmp(test.isSigned() ? ICmpInst::ICMP_SLE : ICmpInst::ICMP_ULE, low,
                                     builder_.getInt(highest - std::abs(stride) * (lanes_ - 1))));
  }
  Type *const bits_type = builder_.getIntNTy(lanes_);
  const auto by_distance = [&] {
    return builder_.CreateTrunc(
        passing_lanes(builder_, asked, low, std::abs(stride), bound, lanes_), bits_type);
  };
  const auto in_vectors = [&] {
    Value *places = vector(place);
    return mask_bits(builder_.CreateICmp(written, places, vector(limit)));
  };
  const auto anywhere = [&] { return choose(holds, by_distance, in_vectors); };
  if (!in_loop_ || test.isEquality()) return from_bits(anywhere());

  // In all but a loop's last rounds the whole pack lies below the bound, which one test tells.
  Value *safe_bound = builder_.CreateBinaryIntrinsic(
      test.isSigned() ? Intrinsic::ssub_sat : Intrinsic::usub_sat, bound,
      ConstantInt::get(bound->getType(), std::abs(stride) * (lanes_ - 1)));
  Value *is_below = builder_.CreateICmp(test.isSigned() ? ICmpInst::ICMP_SLT : ICmpInst::ICMP_ULT,
                                        low, safe_bound);
  const bool passes = ICmpInst::isLT(asked) || ICmpInst::isLE(asked);
  return from_bits(choose(
      both(is_linear(place), is_below),
      [&] { return ConstantInt::getSigned(bits_type, -int{passes}); }, anywhere, odds::lower));
}

} // namespace spoke::compiler::host
