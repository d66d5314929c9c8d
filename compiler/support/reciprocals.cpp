#include "support/reciprocals.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Support/KnownBits.h>

using namespace llvm;

namespace spoke::compiler {
namespace {

/// Adds the words whose product is the lowest 32 bits of `value`. False if there are none such.
bool add_factors(const Value *value, std::vector<std::uint32_t> &offsets) {
  constexpr std::size_t most_factors = 4;
  const auto *step = dyn_cast<Instruction>(value);
  if (!step || !step->getType()->isIntegerTy() || step->getType()->getIntegerBitWidth() < 32 ||
      offsets.size() == most_factors)
    return false;
  if (const std::optional<std::uint64_t> offset = offset_in_arguments(step))
    return offsets.push_back(*offset), true;
  return (isa<FreezeInst, TruncInst, ZExtInst, SExtInst>(step) ||
          step->getOpcode() == Instruction::Mul) &&
         all_of(step->operand_values(),
                [&](const Value *each) { return add_factors(each, offsets); });
}

/// A division, and what is known of it before any other is rewritten.
struct candidate {
  BinaryOperator &division;
  divisor by;
  bool is_small_dividend, is_small_divisor; ///< from 0 to 2^31 - 1
};

std::optional<candidate> candidate_for(BinaryOperator &division) {
  const bool is_word = division.getType()->isIntegerTy(32);
  if (!division.isIntDivRem() || !(is_word || division.getType()->isIntegerTy(64)))
    return std::nullopt;
  divisor by{is_word && is_contained({Instruction::SDiv, Instruction::SRem}, division.getOpcode())};
  if (!add_factors(division.getOperand(1), by.offsets)) return std::nullopt;
  sort(by.offsets);
  const auto is_small = [&](unsigned side) {
    return computeKnownBits(division.getOperand(side), division.getDataLayout())
               .countMaxActiveBits() < 32;
  };
  return candidate{division, by, is_small(0), is_small(1)};
}

/// `is_small` if the dividend and the divisor are at most 2^31.
Value *quotient_of(IRBuilderBase &builder, Value *dividend, Value *reciprocal, bool is_small) {
  Type *const word = builder.getInt32Ty(), *const wide = builder.getInt64Ty();
  Value *whole = builder.CreateZExt(dividend, wide), *shift = builder.CreateLShr(reciprocal, 32);
  Value *factor = builder.CreateZExt(builder.CreateTrunc(reciprocal, word), wide);
  Value *upper = builder.CreateLShr(builder.CreateMul(whole, factor), 32);
  if (!is_small)
    return builder.CreateTrunc(builder.CreateLShr(builder.CreateAdd(upper, whole), shift), word);
  return builder.CreateLShr(builder.CreateAdd(builder.CreateTrunc(upper, word), dividend),
                            builder.CreateTrunc(shift, word));
}

Value *divide_words(IRBuilderBase &builder, const candidate &found, Value *reciprocal) {
  const BinaryOperator &division = found.division;
  Value *dividend = builder.CreateTrunc(division.getOperand(0), builder.getInt32Ty()),
        *by = builder.CreateTrunc(division.getOperand(1), builder.getInt32Ty());
  const bool is_natural = found.is_small_dividend;
  const auto with_sign = [&](Value *value, Value *like) {
    Value *sign = builder.CreateAShr(like, 31);
    return builder.CreateSub(builder.CreateXor(value, sign), sign);
  };
  Value *quotient = nullptr;
  if (found.by.is_signed) {
    Value *magnitude = is_natural ? dividend : with_sign(dividend, dividend);
    quotient = quotient_of(builder, magnitude, reciprocal, true);
    quotient = with_sign(quotient, is_natural ? by : builder.CreateXor(dividend, by));
  } else {
    quotient = quotient_of(builder, dividend, reciprocal, is_natural && found.is_small_divisor);
  }
  return is_contained({Instruction::UDiv, Instruction::SDiv}, division.getOpcode())
             ? quotient
             : builder.CreateSub(dividend, builder.CreateMul(quotient, by));
}

void divide_long_words(const candidate &found, Value *reciprocal) {
  BinaryOperator &division = found.division;
  IRBuilder<> builder(&division);
  Value *both = builder.CreateOr(division.getOperand(0), division.getOperand(1));
  Value *fits = builder.CreateIsNull(builder.CreateLShr(builder.CreateFreeze(both), 32));
  Instruction *quick = nullptr, *slow = nullptr;
  SplitBlockAndInsertIfThenElse(fits, division.getIterator(), &quick, &slow);
  PHINode *result = PHINode::Create(division.getType(), 2, "", division.getIterator());
  division.replaceAllUsesWith(result);
  division.moveBefore(slow->getIterator());
  builder.SetInsertPoint(quick);
  result->addIncoming(
      builder.CreateZExt(divide_words(builder, found, reciprocal), division.getType()),
      quick->getParent());
  result->addIncoming(&division, slow->getParent());
}

} // namespace

void multiply_by_reciprocals(
    Function &kernel, function_ref<Value *(IRBuilderBase &, const divisor &)> reciprocal_of) {
  std::vector<candidate> candidates;
  for (BinaryOperator *operation : all<BinaryOperator>(kernel))
    if (const std::optional<candidate> found = candidate_for(*operation))
      candidates.push_back(*found);
  for (const candidate &each : candidates) {
    IRBuilder<> builder(&each.division);
    Value *reciprocal = reciprocal_of(builder, each.by);
    if (reciprocal && each.division.getType()->isIntegerTy(64))
      divide_long_words(each, reciprocal);
    else if (reciprocal)
      replace(&each.division, divide_words(builder, each, reciprocal));
  }
}

} // namespace spoke::compiler
