// Libraries such as Eigen see the host's macros in kernels too, and so use its vector instructions.
// Clang writes most of those as plain IR. This rewrites the rest of the usual ones.
//
//   call @llvm.x86.sse.min.ps(a, b)    ->    select (a < b), a, b
//   y = asm "", "=x,0"(x)              ->    x
#include "neutral/neutral.hpp"
#include "support/ir.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InlineAsm.h>

using namespace llvm;

namespace spoke::compiler {
namespace {

Value *signs_of(IRBuilder<> &builder, Value *vector) {
  return builder.CreateIsNeg(
      builder.CreateBitCast(vector, VectorType::getInteger(cast<VectorType>(vector->getType()))));
}

Value *gather_signs(IRBuilder<> &builder, Value *vector) {
  Value *signs = signs_of(builder, vector), *bits = builder.getInt32(0);
  for (unsigned lane = 0; lane < cast<FixedVectorType>(signs->getType())->getNumElements(); ++lane)
    bits = builder.CreateOr(bits, builder.CreateSelect(builder.CreateExtractElement(signs, lane),
                                                       builder.getInt32(1U << lane),
                                                       builder.getInt32(0)));
  return bits;
}

/// With a NaN, or with two zeros, it is `b`.
Value *extreme(IRBuilder<> &builder, bool is_least, Value *a, Value *b) {
  return builder.CreateSelect(is_least ? builder.CreateFCmpOLT(a, b) : builder.CreateFCmpOGT(a, b),
                              a, b);
}

/// A count of the width or more shifts everything out.
Value *shift(IRBuilder<> &builder, Instruction::BinaryOps how, Value *vector, Value *count) {
  auto *type = cast<VectorType>(vector->getType());
  Value *most = builder.getInt32(type->getScalarSizeInBits() - 1);
  Value *limited = builder.CreateZExtOrTrunc(
      builder.CreateBinaryIntrinsic(Intrinsic::umin, count, most), type->getElementType());
  Value *shifted =
      builder.CreateBinOp(how, vector, builder.CreateVectorSplat(type->getElementCount(), limited));
  return how == Instruction::AShr ? shifted
                                  : builder.CreateSelect(builder.CreateICmpULE(count, most),
                                                         shifted, Constant::getNullValue(type));
}

/// What does not fit becomes the least integer.
Value *truncate(IRBuilder<> &builder, Value *vector, Type *result) {
  Value *fits = builder.CreateFCmpOLT(builder.CreateUnaryIntrinsic(Intrinsic::fabs, vector),
                                      ConstantFP::get(vector->getType(), 0x1p31));
  return builder.CreateSelect(fits, builder.CreateFPToSI(vector, result),
                              ConstantInt::get(result, APInt::getSignedMinValue(32)));
}

/// Null for an instruction that is not among them.
Value *as_plain_ir(CallInst &call) {
  StringRef name = callee_name(&call);
  if (!name.consume_front("llvm.x86.") || call.arg_empty() ||
      !call.getArgOperand(0)->getType()->isVectorTy())
    return nullptr;
  // As in sse2.min.pd and avx.min.pd.256.
  const StringRef operation = name.split('.').second.split(".256").first.split(".512").first;
  const auto is = [&](std::initializer_list<StringRef> names) {
    return is_contained(names, operation);
  };
  IRBuilder<> builder(&call);
  Value *const a = call.getArgOperand(0), *const b = call.getArgOperand(call.arg_size() > 1);
  const auto unary = [&](Intrinsic::ID id) { return builder.CreateUnaryIntrinsic(id, a); };
  const auto inverse = [&](Value *of) {
    return builder.CreateFDiv(ConstantFP::get(of->getType(), 1), of);
  };
  if (is({"min.ps", "min.pd", "max.ps", "max.pd"}))
    return extreme(builder, operation.starts_with("min"), a, b);
  if (is({"rcp.ps"})) return inverse(a);
  if (is({"rsqrt.ps"})) return inverse(unary(Intrinsic::sqrt));
  if (is({"movmsk.ps", "movmsk.pd", "pmovmskb.128", "pmovmskb"})) return gather_signs(builder, a);
  if (is({"blendvps", "blendvpd", "blendv.ps", "blendv.pd", "pblendvb"}))
    return builder.CreateSelect(signs_of(builder, call.getArgOperand(2)), b, a);
  if (operation.starts_with("pslli.")) return shift(builder, Instruction::Shl, a, b);
  if (operation.starts_with("psrli.")) return shift(builder, Instruction::LShr, a, b);
  if (operation.starts_with("psrai.")) return shift(builder, Instruction::AShr, a, b);
  if (is({"cvttps2dq", "cvtt.ps2dq", "cvtt.pd2dq"})) return truncate(builder, a, call.getType());
  if (is({"cvtps2dq", "cvt.ps2dq", "cvt.pd2dq"}))
    return truncate(builder, unary(Intrinsic::rint), call.getType());
  if (is({"cvttpd2dq", "cvtpd2dq", "cvtpd2ps"})) {
    Type *pair = FixedVectorType::get(call.getType()->getScalarType(), 2);
    Value *low = is({"cvtpd2ps"})
                     ? builder.CreateFPTrunc(a, pair)
                     : truncate(builder, is({"cvtpd2dq"}) ? unary(Intrinsic::rint) : a, pair);
    return builder.CreateShuffleVector(low, Constant::getNullValue(pair), {0, 1, 2, 3});
  }
  if (is({"cvt.pd2.ps"})) return builder.CreateFPTrunc(a, call.getType());
  if (is({"round.ps", "round.pd"})) {
    static constexpr Intrinsic::ID ways[] = {Intrinsic::rint, Intrinsic::floor, Intrinsic::ceil,
                                             Intrinsic::trunc};
    const std::uint64_t mode = literal_argument(call, 1) & 7;
    return unary(ways[mode < std::size(ways) ? mode : 0]);
  }
  return nullptr;
}

/// Such as `minps $2, $0`, with which libraries keep a compiler from swapping the operands.
Value *one_instruction_as_plain_ir(CallInst &call) {
  const auto &statement = *cast<InlineAsm>(call.getCalledOperand());
  if (!call.getType()->isVectorTy() || !call.getType()->isFPOrFPVectorTy()) return nullptr;
  SmallVector<StringRef> words;
  SplitString(statement.getAsmString(), words, " \t,$");
  if (words.empty()) return nullptr;
  // Operand 0 is the result, whose earlier value is that of the input tied to it.
  const InlineAsm::ConstraintInfoVector constraints = statement.ParseConstraints();
  SmallVector<Value *> operands; // in Intel's order
  for (const StringRef word : reverse(drop_begin(words))) {
    unsigned number = 0;
    if (!to_integer(word, number, 10) || number > call.arg_size()) return nullptr;
    if (number == 0 && constraints[0].hasMatchingInput()) number = constraints[0].MatchingInput;
    operands.push_back(number ? call.getArgOperand(number - 1) : nullptr);
    if (number && operands.back()->getType() != call.getType()) return nullptr;
  }
  if (operands.size() < 2) return nullptr;
  Value *const a = operands.end()[-2], *const b = operands.back();
  const StringRef name = words.front().ltrim('v').drop_back();
  const bool is_for_type =
      words.front().ends_with(call.getType()->getScalarType()->isFloatTy() ? "s" : "d");
  if (!a || !b || !is_for_type) return nullptr;
  IRBuilder<> builder(&call);
  if (name == "minp" || name == "maxp") return extreme(builder, name == "minp", a, b);
  if (name != "fmadd231p" || !operands.front()) return nullptr;
  return builder.CreateFMA(a, b, operands.front());
}

/// An assembly statement that has no instruction only hides values from the optimiser.
void drop_empty_assembly(CallInst &call) {
  const auto &statement = *cast<InlineAsm>(call.getCalledOperand());
  const StringRef text = StringRef(statement.getAsmString()).trim();
  if (!text.empty() && (!text.starts_with("#") || text.contains('\n'))) return;
  IRBuilder<> builder(&call);
  if (statement.getConstraintString().contains("~{memory}"))
    builder.CreateFence(AtomicOrdering::AcquireRelease, SyncScope::SingleThread);

  // An output has the value of the input that is tied to it, if any.
  const InlineAsm::ConstraintInfoVector constraints = statement.ParseConstraints();
  SmallVector<Value *> inputs(constraints.size());
  unsigned argument = 0;
  for (const auto &[input, constraint] : zip(inputs, constraints))
    if (constraint.hasArg()) input = call.getArgOperand(argument++);
  const bool is_one = !call.getType()->isStructTy();
  Value *result = call.use_empty() ? nullptr : Constant::getNullValue(call.getType());
  unsigned member = 0;
  for (const auto &[index, output] : enumerate(constraints)) {
    if (output.Type != InlineAsm::isOutput) continue;
    const auto tied = find_if(constraints, [&](const InlineAsm::ConstraintInfo &input) {
      const auto &codes =
          input.isMultipleAlternative ? input.multipleAlternatives[0].Codes : input.Codes;
      return is_contained(codes, std::to_string(index));
    });
    Value *value = tied == constraints.end() ? nullptr : inputs[tied - constraints.begin()];
    if (output.isIndirect) {
      if (value && !tied->isIndirect) builder.CreateAlignedStore(value, inputs[index], Align(1));
      continue;
    }
    if (value && result) {
      if (value->getType() != (is_one ? call.getType() : call.getType()->getContainedType(member)))
        return;
      result = is_one ? value : builder.CreateInsertValue(result, value, member);
    }
    ++member;
  }
  if (result) call.replaceAllUsesWith(result);
  call.eraseFromParent();
}

} // namespace

void rewrite_vector_builtins(Function &function) {
  for (CallInst *call : all<CallInst>(function))
    if (Value *plain =
            call->isInlineAsm() ? one_instruction_as_plain_ir(*call) : as_plain_ir(*call))
      replace(call, plain);
    else if (call->isInlineAsm())
      drop_empty_assembly(*call);
}

} // namespace spoke::compiler
