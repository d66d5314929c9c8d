// Expands what OpenCL has no word for.
//
//   llvm.ctpop(x)  ->  popcount(x)          llvm.smax(a, b)  ->  a > b ? a : b
//   memcpy         ->  a loop               frem             ->  fmod
#include "support/loop_entries.hpp"
#include "targets/opencl/passes.hpp"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/LowerMemIntrinsics.h>
#include <spoke/opencl_abi.hpp>

using namespace llvm;

namespace spoke::compiler::opencl {
namespace {

StringRef real_builtin(StringRef intrinsic) {
  return StringSwitch<StringRef>(intrinsic)
      .Cases({"fabs", "sqrt", "fma", "floor", "ceil", "trunc", "rint", "round", "copysign"},
             intrinsic)
      .Cases({"nearbyint", "roundeven"}, "rint")
      .Cases({"minnum", "minimumnum"}, "fmin")
      .Cases({"maxnum", "maximumnum"}, "fmax")
      .Default("");
}

class intrinsic_expander : IRBuilder<> {
public:
  explicit intrinsic_expander(IntrinsicInst &call)
      : IRBuilder(&call), call_(call), x_(call.getArgOperand(0)),
        y_(call.getArgOperand(std::min(1U, call.arg_size() - 1))),
        bits_(x_->getType()->getScalarSizeInBits()) {}

  /// Null when there is no rule.
  Value *expand() {
    const StringRef name = callee_name(&call_).split('.').second.split('.').first;
    if (const StringRef builtin = real_builtin(name); !builtin.empty())
      return call_builtin(*this, builtin, call_.getType(), SmallVector<Value *>(call_.args()));
    if (auto *extreme = dyn_cast<MinMaxIntrinsic>(&call_))
      return CreateSelect(CreateICmp(extreme->getPredicate(), x_, y_), x_, y_);
    if (auto *order = dyn_cast<CmpIntrinsic>(&call_))
      return CreateSub(CreateZExt(CreateICmp(order->getGTPredicate(), x_, y_), call_.getType()),
                       CreateZExt(CreateICmp(order->getLTPredicate(), x_, y_), call_.getType()));
    if (auto *checked = dyn_cast<BinaryOpIntrinsic>(&call_)) return with_overflow(*checked);
    switch (call_.getIntrinsicID()) {
    case Intrinsic::abs: return CreateSelect(CreateIsNeg(x_), CreateNeg(x_), x_);
    case Intrinsic::ctpop: return count_ones(x_);
    case Intrinsic::cttz: return count_ones(CreateAnd(CreateNot(x_), CreateSub(x_, constant(1))));
    case Intrinsic::ctlz: return count_leading_zeros();
    case Intrinsic::minimum:
    case Intrinsic::maximum: return extremum(call_.getIntrinsicID() == Intrinsic::minimum);
    case Intrinsic::bswap: return reverse(8);
    case Intrinsic::bitreverse: return reverse(1);
    case Intrinsic::fshl:
    case Intrinsic::fshr: return funnel(call_.getIntrinsicID() == Intrinsic::fshl);
    case Intrinsic::is_fpclass:
      return classify(static_cast<FPClassTest>(literal_argument(call_, 1)));
    case Intrinsic::ptrmask:
      return CreateIntToPtr(CreateAnd(CreatePtrToInt(x_, y_->getType()), y_), x_->getType());
    case Intrinsic::canonicalize:
    case Intrinsic::arithmetic_fence:
    case Intrinsic::ptr_annotation: return x_;
    default: return nullptr;
    }
  }

private:
  Value *constant(std::uint64_t value) { return ConstantInt::get(x_->getType(), value); }

  Type *word() { return getIntNTy(bits_ > 32 ? 64 : 32); }

  Value *word_at(Value *value, unsigned at) {
    return CreateZExtOrTrunc(at ? CreateLShr(value, at) : value, word());
  }

  Value *count_ones(Value *value) {
    Value *sum = nullptr;
    for (unsigned at = 0; at < bits_; at += 64) {
      Value *here = call_builtin(*this, "popcount", word(), word_at(value, at));
      sum = sum ? CreateAdd(sum, here) : here;
    }
    return CreateZExtOrTrunc(sum, x_->getType());
  }

  Value *count_leading_zeros() {
    const int step = static_cast<int>(word()->getIntegerBitWidth());
    Value *result = nullptr;
    for (unsigned at = 0; at < bits_; at += step) {
      Value *part = word_at(x_, at);
      Value *here = CreateAdd(call_builtin(*this, "clz", word(), part),
                              ConstantInt::getSigned(word(), static_cast<int>(bits_ - at) - step));
      result = result ? CreateSelect(CreateIsNull(part), result, here) : here;
    }
    return CreateZExtOrTrunc(result, x_->getType());
  }

  /// A NaN wins, and -0 is below +0.
  Value *extremum(bool is_least) {
    Value *x_wins = CreateSelect(CreateFCmpOEQ(x_, y_),
                                 CreateIsNeg(CreateBitCast(is_least ? x_ : y_, getIntNTy(bits_))),
                                 is_least ? CreateFCmpOLT(x_, y_) : CreateFCmpOGT(x_, y_));
    return CreateSelect(CreateOr(x_wins, CreateFCmpUNO(x_, x_)), x_, y_);
  }

  Value *reverse(unsigned step) {
    Value *result = constant(0);
    for (unsigned at = 0; at < bits_; at += step)
      result = CreateOr(
          result, CreateShl(CreateAnd(CreateLShr(x_, at), (1U << step) - 1), bits_ - step - at));
    return result;
  }

  Value *funnel(bool is_left) {
    Value *by = CreateURem(call_.getArgOperand(2), constant(bits_)),
          *rest = CreateSub(constant(bits_ - 1), by);
    return is_left ? CreateOr(CreateShl(x_, by), CreateLShr(CreateLShr(y_, 1), rest))
                   : CreateOr(CreateShl(CreateShl(x_, 1), rest), CreateLShr(y_, by));
  }

  /// Each class is a range of the magnitude's bits.
  Value *classify(FPClassTest wanted) {
    const fltSemantics &format = x_->getType()->getFltSemantics();
    Value *raw = CreateBitCast(x_, getIntNTy(bits_)), *result = getFalse();
    Value *size = CreateAnd(raw, APInt::getSignedMaxValue(bits_));
    const APInt infinity = APFloat::getInf(format).bitcastToAPInt();
    const APInt starts[] = {APInt(bits_, 0),
                            APInt(bits_, 1),
                            APFloat::getSmallestNormalized(format).bitcastToAPInt(),
                            infinity,
                            infinity + 1,
                            APFloat::getQNaN(format).bitcastToAPInt(),
                            APInt::getSignMask(bits_)};
    const FPClassTest classes[] = {fcZero, fcSubnormal, fcNormal, fcInf, fcSNan, fcQNan};
    for (const auto &[index, each] : enumerate(classes)) {
      if (!(wanted & each)) continue;
      Value *is_in = CreateICmpULT(CreateSub(size, getInt(starts[index])),
                                   getInt(starts[index + 1] - starts[index]));
      if ((wanted & each) != each)
        is_in =
            CreateAnd(is_in, wanted & each & fcNegative ? CreateIsNeg(raw) : CreateIsNotNeg(raw));
      result = CreateOr(is_in, result);
    }
    return result;
  }

  Value *with_overflow(BinaryOpIntrinsic &checked) {
    const bool is_signed = checked.isSigned();
    Type *wide = getIntNTy(2 * bits_);
    Value *exact = CreateBinOp(checked.getBinaryOp(), CreateIntCast(x_, wide, is_signed),
                               CreateIntCast(y_, wide, is_signed));
    Value *result = CreateTrunc(exact, x_->getType());
    Value *overflows = CreateICmpNE(exact, CreateIntCast(result, wide, is_signed));
    if (isa<WithOverflowInst>(checked))
      return CreateInsertValue(CreateInsertValue(PoisonValue::get(call_.getType()), result, 0),
                               overflows, 1);
    Value *limit = CreateSelect(
        CreateIsNeg(exact), getInt(is_signed ? APInt::getSignedMinValue(bits_) : APInt(bits_, 0)),
        getInt(is_signed ? APInt::getSignedMaxValue(bits_) : APInt::getMaxValue(bits_)));
    return CreateSelect(overflows, limit, result);
  }

  IntrinsicInst &call_;
  Value *x_, *y_;
  unsigned bits_;
};

/// Moves whole words, where the length and the alignment allow.
void expand_block(MemIntrinsic &block) {
  auto *copy = dyn_cast<MemTransferInst>(&block);
  const auto *length = dyn_cast<ConstantInt>(block.getLength());
  if (!length || isa<MemMoveInst>(block)) {
    const TargetTransformInfo costs(block.getDataLayout());
    if (auto *move = dyn_cast<MemMoveInst>(&block))
      expandMemMoveAsLoop(move, costs);
    else if (copy)
      expandMemCpyAsLoop(cast<MemCpyInst>(copy), costs);
    else
      expandMemSetAsLoop(cast<MemSetInst>(&block));
    return;
  }
  Align word = std::min(commonAlignment(block.getDestAlign().valueOrOne(), length->getZExtValue()),
                        Align(8));
  if (copy) word = std::min(word, copy->getSourceAlign().valueOrOne());
  const std::uint64_t count = length->getZExtValue() / word.value();
  IRBuilder<> builder(&block);
  Type *type = builder.getIntNTy(word.value() * 8);
  const auto move_word = [&](Value *index) {
    Value *value =
        copy ? builder.CreateAlignedLoad(type, builder.CreateGEP(type, copy->getRawSource(), index),
                                         word, block.isVolatile())
             : builder.CreateMul(builder.CreateZExt(cast<MemSetInst>(block).getValue(), type),
                                 builder.getInt(APInt::getSplat(word.value() * 8, APInt(8, 1))));
    builder.CreateAlignedStore(value, builder.CreateGEP(type, block.getRawDest(), index), word,
                               block.isVolatile());
  };
  constexpr std::uint64_t most_unrolled = 16;
  for (std::uint64_t index = 0; index < count && count <= most_unrolled; ++index)
    move_word(builder.getInt64(index));
  if (count <= most_unrolled) return;
  const auto [body, index] =
      SplitBlockAndInsertSimpleForLoop(builder.getInt64(count), block.getIterator());
  builder.SetInsertPoint(body);
  move_word(index);
}

/// Goes through an integer, and so leaves the scalariser only elements to see.
void expand_vector_cast(BitCastInst &cast) {
  IRBuilder<> builder(&cast);
  Type *whole = builder.getIntNTy(cast.getType()->getPrimitiveSizeInBits());
  Value *bits = Constant::getNullValue(whole), *source = cast.getOperand(0);
  if (auto *from = dyn_cast<FixedVectorType>(source->getType())) {
    const unsigned step = from->getScalarSizeInBits();
    for (unsigned index = 0; index < from->getNumElements(); ++index) {
      // An element that nothing uses may be poison, which must not spread to the others.
      Value *part =
          builder.CreateBitCast(builder.CreateFreeze(builder.CreateExtractElement(source, index)),
                                builder.getIntNTy(step));
      bits =
          builder.CreateOr(builder.CreateShl(builder.CreateZExt(part, whole), index * step), bits);
    }
  } else {
    bits = builder.CreateBitCast(source, whole);
  }
  auto *to = dyn_cast<FixedVectorType>(cast.getType());
  Value *result = to ? PoisonValue::get(to) : builder.CreateBitCast(bits, cast.getType());
  for (unsigned index = 0; to && index < to->getNumElements(); ++index) {
    const unsigned step = to->getScalarSizeInBits();
    Value *part =
        builder.CreateTrunc(builder.CreateLShr(bits, index * step), builder.getIntNTy(step));
    result = builder.CreateInsertElement(result, builder.CreateBitCast(part, to->getElementType()),
                                         index);
  }
  replace(&cast, result);
}

/// A trap is left only in a kernel that has no way to report it.
bool is_hint(const IntrinsicInst &call) {
  return call.isAssumeLikeIntrinsic() ||
         is_contained<Intrinsic::ID>({Intrinsic::prefetch, Intrinsic::donothing,
                                      Intrinsic::fake_use, Intrinsic::stackrestore, Intrinsic::trap,
                                      Intrinsic::debugtrap, Intrinsic::ubsantrap},
                                     call.getIntrinsicID());
}

/// OpenCL C fuses only within an expression.
void fuse(Instruction &sum) {
  for (const unsigned side : {0, 1}) {
    auto *product = dyn_cast<BinaryOperator>(sum.getOperand(side));
    if (!product || product->getOpcode() != Instruction::FMul || !product->hasAllowContract() ||
        !product->hasOneUse())
      continue;
    IRBuilder<> builder(&sum);
    Value *factor = product->getOperand(0), *other = sum.getOperand(1 - side);
    if (Value *&negated = side ? factor : other; sum.getOpcode() == Instruction::FSub)
      negated = builder.CreateFNeg(negated);
    return replace(&sum, builder.CreateIntrinsic(sum.getType(), Intrinsic::fmuladd,
                                                 {factor, product->getOperand(1), other}));
  }
}

} // namespace

CallInst *call_builtin(IRBuilderBase &builder, StringRef name, Type *result,
                       ArrayRef<Value *> arguments) {
  std::string symbol = "_Z" + std::to_string(name.size()) + name.str();
  for (const Value *argument : arguments) {
    const Type *type = argument->getType();
    symbol += type->isHalfTy()        ? "Dh"
              : type->isFloatTy()     ? "f"
              : type->isDoubleTy()    ? "d"
              : type->isIntegerTy(32) ? "j"
                                      : "m";
  }
  if (arguments.empty()) symbol += 'v';
  CallInst *call = result->isVoidTy() ? call_named(builder, symbol, result, arguments)
                                      : call_pure(builder, symbol, result, arguments);
  if (result->isVoidTy()) call->getCalledFunction()->setConvergent();
  call->getCalledFunction()->setCallingConv(CallingConv::SPIR_FUNC);
  call->setCallingConv(CallingConv::SPIR_FUNC);
  return call;
}

bool is_work_item_id(const Value *value) {
  return is_contained({"_Z13get_global_idj", "_Z12get_local_idj"}, callee_name(value));
}

static Value *hidden_zero(IRBuilder<> &builder, Value *size_or_id) {
  return builder.CreateMul(builder.CreateLShr(size_or_id, 31),
                           builder.getInt64(opencl_abi::hiding_factor));
}

bool is_hidden_zero(const Value &value) {
  using namespace PatternMatch;
  const Value *source = nullptr, *id = nullptr, *size = nullptr, *global = nullptr;
  if (!match(&value, m_Mul(m_LShr(m_Value(source), m_SpecificInt(31)),
                           m_SpecificInt(opencl_abi::hiding_factor))))
    return false;
  const auto few = m_SpecificInt_ICMP(ICmpInst::ICMP_ULE, APInt(64, different_zeros));
  if (match(source, m_Add(m_Add(m_Value(id), m_Mul(m_Value(size), few)),
                          m_LShr(m_Value(global), m_SpecificInt(32)))) &&
      callee_name(id) == "_Z12get_local_idj" && callee_name(global) == "_Z13get_global_idj")
    source = size;
  return callee_name(source) == "_Z14get_local_sizej";
}

Value *hidden_all_ones(Function &kernel) {
  IRBuilder<> builder(&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value *size = call_builtin(builder, "get_local_size", builder.getInt64Ty(), builder.getInt32(0));
  return builder.CreateSub(hidden_zero(builder, size), builder.getInt64(1));
}

void mask_with_hidden_ones(Function &kernel, ArrayRef<Use *> numbers) {
  if (numbers.empty()) return;
  Value *all_ones = hidden_all_ones(kernel);
  for (Use *number : numbers) {
    IRBuilder<> builder(cast<Instruction>(number->getUser()));
    *number = builder.CreateAnd(*number, builder.CreateTrunc(all_ones, number->get()->getType()));
  }
}

Value *hidden_zero_of_each_item(Function &kernel, unsigned index) {
  IRBuilder<> builder(&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  const auto ask = [&](StringRef name) {
    return call_builtin(builder, name, builder.getInt64Ty(), builder.getInt32(0));
  };
  // A guard tells the driver that one of these is small, or even its value, but hardly that of all.
  Value *id = ask("get_local_id");
  Value *sum =
      builder.CreateAdd(id, builder.CreateMul(ask("get_local_size"), builder.getInt64(index + 1)));
  return hidden_zero(builder, builder.CreateAdd(sum, builder.CreateLShr(ask("get_global_id"), 32)));
}

Error cannot_express(const Instruction &instruction) {
  std::string text;
  raw_string_ostream(text) << instruction;
  return failure("OpenCL has no form of '" + StringRef(text).trim() + "'");
}

Error expand_operations(Function &kernel) {
  for (BitCastInst *cast : all<BitCastInst>(kernel))
    if (cast->getSrcTy()->isVectorTy() || cast->getDestTy()->isVectorTy())
      expand_vector_cast(*cast);
  run_passes(kernel, "scalarizer<load-store;variable-insert-extract>,dce");
  for (IntrinsicInst *call : all<IntrinsicInst>(kernel)) {
    if (call->getIntrinsicID() == Intrinsic::fmuladd) continue;
    Value *result = nullptr;
    if (auto *block = dyn_cast<MemIntrinsic>(call))
      expand_block(*block);
    else if (!call->getType()->isVoidTy() && !call->arg_empty())
      result = intrinsic_expander(*call).expand();
    if (!result && !isa<MemIntrinsic>(call) && !(call->getType()->isVoidTy() && is_hint(*call)))
      return cannot_express(*call);
    replace(call, result);
  }
  for (Instruction *instruction : all(kernel)) {
    IRBuilder<> builder(instruction);
    if (instruction->getOpcode() == Instruction::FRem)
      replace(instruction, call_builtin(builder, "fmod", instruction->getType(),
                                        {instruction->getOperand(0), instruction->getOperand(1)}));
    else if (is_contained({Instruction::FAdd, Instruction::FSub}, instruction->getOpcode()) &&
             instruction->hasAllowContract())
      fuse(*instruction);
  }
  run_passes(kernel, "sroa,instsimplify,lower-switch");
  give_loops_one_entry(kernel);
  run_passes(kernel, "dce");
  removeUnreachableBlocks(kernel);
  return Error::success();
}

} // namespace spoke::compiler::opencl
