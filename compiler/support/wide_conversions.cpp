// Converts between floating point and wide integers with 64-bit conversions and shifts.
//
//   uitofp i128 %x      ->  uitofp(the leading 64 bits of %x) * 2^(the bits left)
//   fptosi %x to i128   ->  the significand of %x, shifted by its exponent
#include "support/wide_conversions.hpp"

#include "support/ir.hpp"

using namespace llvm;

namespace spoke::compiler {
namespace {

bool is_wide(const Type *type) { return type->isIntegerTy() && type->getIntegerBitWidth() > 64; }

class converter : IRBuilder<> {
public:
  converter(CastInst &cast, Type *integer, Type *real)
      : IRBuilder(&cast), source_(cast.getOperand(0)), integer_(integer), real_(real),
        raw_(getIntNTy(real->getPrimitiveSizeInBits())),
        fraction_bits_(APFloat::semanticsPrecision(real->getFltSemantics()) - 1),
        bias_(APFloat::semanticsMaxExponent(real->getFltSemantics())) {}

  Value *to_real(bool is_signed) {
    Value *is_negative = is_signed ? CreateIsNeg(source_) : getFalse();
    Value *size = CreateSelect(is_negative, CreateNeg(source_), source_);
    Value *zeros = CreateBinaryIntrinsic(Intrinsic::ctlz, size, getFalse());
    Value *excess = CreateBinaryIntrinsic(
        Intrinsic::smax,
        CreateSub(getInt64(integer_->getIntegerBitWidth() - 64), CreateTrunc(zeros, getInt64Ty())),
        getInt64(0));
    Value *distance = CreateZExt(excess, integer_), *leading = CreateLShr(size, distance);
    // The last bit stands for all that were shifted out, so that the one rounding sees them.
    Value *is_inexact = CreateICmpNE(CreateShl(leading, distance), size);
    Value *rounded = CreateUIToFP(
        CreateOr(CreateTrunc(leading, getInt64Ty()), CreateZExt(is_inexact, getInt64Ty())), real_);
    Value *exponent = CreateAdd(CreateBinaryIntrinsic(Intrinsic::umin, excess, getInt64(bias_ + 1)),
                                getInt64(bias_));
    Value *result = CreateFMul(
        rounded, CreateBitCast(CreateTrunc(CreateShl(exponent, fraction_bits_), raw_), real_));
    return CreateSelect(is_negative, CreateFNeg(result), result);
  }

  Value *to_integer() {
    Value *raw = CreateBitCast(source_, raw_), *bits = CreateZExt(raw, getInt64Ty());
    const std::uint64_t one = std::uint64_t{1} << fraction_bits_;
    Value *exponent = CreateAnd(CreateLShr(bits, fraction_bits_), (2 * bias_) + 1);
    Value *significand = CreateOr(CreateAnd(bits, one - 1), one);
    const auto above = [&](Value *x, Value *y, std::uint64_t most) {
      return CreateBinaryIntrinsic(
          Intrinsic::umin, CreateBinaryIntrinsic(Intrinsic::smax, CreateSub(x, y), getInt64(0)),
          getInt64(most));
    };
    Value *point = getInt64(bias_ + fraction_bits_);
    Value *whole = CreateZExt(CreateLShr(significand, above(point, exponent, 63)), integer_);
    Value *size = CreateShl(
        whole, CreateZExt(above(exponent, point, integer_->getIntegerBitWidth() - 1), integer_));
    return CreateSelect(CreateIsNeg(raw), CreateNeg(size), size);
  }

private:
  Value *source_;
  Type *integer_, *real_, *raw_;
  std::uint64_t fraction_bits_, bias_;
};

} // namespace

void expand_wide_conversions(Function &function) {
  for (CastInst *cast : all<CastInst>(function)) {
    Type *from = cast->getSrcTy(), *to = cast->getDestTy();
    if (isa<SIToFPInst, UIToFPInst>(cast) && is_wide(from))
      replace(cast, converter(*cast, from, to).to_real(isa<SIToFPInst>(cast)));
    else if (isa<FPToSIInst, FPToUIInst>(cast) && is_wide(to))
      replace(cast, converter(*cast, to, from).to_integer());
  }
}

} // namespace spoke::compiler
