// Computes an integer of an unusual width in 64-bit limbs, the last of which is zero above its
// bits.
//
//   add i40 %a, %b    ->    (a + b) & 0xffffffffff
//   load i128, align 4  ->  four loads of i32, joined into two limbs
#include "targets/opencl/passes.hpp"

#include <llvm/ADT/PostOrderIterator.h>

using namespace llvm;

namespace spoke::compiler::opencl {
namespace {

using limbs = SmallVector<Value *, 2>;

bool is_unusual(const Type *type) {
  return type->isIntegerTy() && !is_contained({1U, 8U, 16U, 32U, 64U}, type->getIntegerBitWidth());
}

/// Splits an access into aligned ones of usual sizes.
void split_access(Instruction &access) {
  Type *type = getLoadStoreType(&access);
  const std::uint64_t bytes = access.getDataLayout().getTypeStoreSize(type);
  const Align alignment = std::min(getLoadStoreAlignment(&access), Align(8));
  if (!type->isSingleValueType() ||
      (!is_unusual(type) && !type->isIntegerTy(1) && alignment >= bytes))
    return;
  if (access.isAtomic()) return; // clang calls a library for one that is misaligned
  IRBuilder<> builder(&access);
  Type *whole = builder.getIntNTy(bytes * 8),
       *exact = builder.getIntNTy(access.getDataLayout().getTypeSizeInBits(type));
  const bool is_load = isa<LoadInst>(access);
  Value *bits =
      is_load
          ? Constant::getNullValue(whole)
          : builder.CreateZExt(builder.CreateBitOrPointerCast(access.getOperand(0), exact), whole);
  for (std::uint64_t at = 0, size = 0; at < bytes; at += size) {
    size = std::min(bit_floor(bytes - at), alignment.value());
    Type *part = builder.getIntNTy(size * 8);
    Value *address =
        builder.CreatePtrAdd(getLoadStorePointerOperand(&access), builder.getInt64(at));
    if (is_load)
      bits = builder.CreateOr(
          builder.CreateShl(
              builder.CreateZExt(builder.CreateLoad(part, address, access.isVolatile()), whole),
              at * 8),
          bits);
    else
      builder.CreateStore(builder.CreateTrunc(builder.CreateLShr(bits, at * 8), part), address,
                          access.isVolatile());
  }
  replace(&access, is_load ? builder.CreateBitOrPointerCast(builder.CreateTrunc(bits, exact), type)
                           : nullptr);
}

class legalizer : IRBuilder<> {
public:
  using IRBuilder::IRBuilder;

  Error run(Function &kernel) {
    std::vector<Instruction *> replaced;
    for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&kernel))
      for (Instruction &instruction : *block) {
        if (!is_unusual(instruction.getType()) &&
            none_of(instruction.operands(),
                    [](const Value *value) { return is_unusual(value->getType()); }))
          continue;
        SetInsertPoint(&instruction);
        const limbs result = compute(instruction);
        if (result.empty()) return cannot_express(instruction);
        if (is_unusual(instruction.getType()))
          known_[&instruction] =
              isa<PHINode>(instruction) ? result : resize(result, bits_of(&instruction));
        else
          instruction.replaceAllUsesWith(instruction.getType()->isIntegerTy()
                                             ? CreateTrunc(result[0], instruction.getType())
                                             : result[0]);
        replaced.push_back(&instruction);
      }
    for (Instruction *instruction : replaced)
      if (auto *phi = dyn_cast<PHINode>(instruction))
        for (const auto &[value, block] : zip(phi->incoming_values(), phi->blocks()))
          for (const auto &[own, part] : zip(known_.at(phi), get(value)))
            cast<PHINode>(own)->addIncoming(part, block);
    for (Instruction *instruction : replaced)
      replace(instruction, PoisonValue::get(instruction->getType()));
    return Error::success();
  }

private:
  static unsigned bits_of(const Value *value) { return value->getType()->getIntegerBitWidth(); }
  static unsigned count_for(unsigned bits) { return divideCeil(bits, 64); }

  limbs get(Value *value) {
    if (!is_unusual(value->getType())) return {CreateZExt(value, getInt64Ty())};
    if (!isa<Constant>(value)) return known_.at(value);
    assert(!isa<ConstantExpr>(value) && "gather_tables leaves no address in a constant");
    const auto *number = dyn_cast<ConstantInt>(value);
    limbs parts;
    for (unsigned index = 0; index < count_for(bits_of(value)); ++index)
      parts.push_back(getInt64(number ? number->getValue().getRawData()[index] : 0));
    return parts;
  }

  /// With its sign through the last limb, and through further ones up to `count`.
  limbs get_signed(Value *value, unsigned count = 0) {
    limbs parts = get(value);
    if (const unsigned spare = -bits_of(value) % 64)
      parts.back() = CreateAShr(CreateShl(parts.back(), spare), spare);
    while (parts.size() < count) parts.push_back(CreateAShr(parts.back(), 63));
    return parts;
  }

  limbs resize(limbs parts, unsigned bits) {
    parts.resize(count_for(bits), getInt64(0));
    if (bits % 64)
      parts.back() = CreateAnd(parts.back(), maskTrailingOnes<std::uint64_t>(bits % 64));
    return parts;
  }

  template <typename Function>
  static limbs each(const limbs &a, const limbs &b, Function function) {
    limbs result;
    for (const auto &[x, y] : zip(a, b)) result.push_back(function(x, y));
    return result;
  }

  limbs select(Value *condition, const limbs &a, const limbs &b) {
    return each(a, b, [&](Value *x, Value *y) { return CreateSelect(condition, x, y); });
  }

  limbs add(const limbs &a, const limbs &b, bool carries_in) {
    Value *carry = getInt64(carries_in);
    return each(a, b, [&](Value *x, Value *y) {
      Value *partial = CreateAdd(x, y), *sum = CreateAdd(partial, carry);
      carry = CreateZExt(CreateOr(CreateICmpULT(partial, x), CreateICmpULT(sum, partial)),
                         getInt64Ty());
      return sum;
    });
  }

  limbs multiply(const limbs &a, const limbs &b) {
    limbs sum(a.size(), getInt64(0));
    for (std::size_t i = 0; i < a.size(); ++i)
      for (std::size_t j = 0; i + j < a.size(); ++j) {
        limbs term(a.size() + 1, getInt64(0));
        term[i + j] = CreateMul(a[i], b[j]);
        term[i + j + 1] = call_builtin(*this, "mul_hi", getInt64Ty(), {a[i], b[j]});
        sum = add(sum, term, false);
      }
    return sum;
  }

  /// Right by `by` bits, or left if that is negative. `fill` lies above the last limb.
  limbs shift(const limbs &parts, int by, Value *fill) {
    const auto at = [&](int index) {
      return index < 0 ? getInt64(0) : index < int(parts.size()) ? parts[index] : fill;
    };
    limbs result;
    for (int index = by >> 6; result.size() < parts.size(); ++index)
      result.push_back(
          by & 63 ? CreateOr(CreateLShr(at(index), by & 63), CreateShl(at(index + 1), -by & 63))
                  : at(index));
    return result;
  }

  limbs shift(Instruction &operation) {
    const bool is_signed = operation.getOpcode() == Instruction::AShr;
    const int direction = operation.getOpcode() == Instruction::Shl ? -1 : 1;
    limbs parts = is_signed ? get_signed(operation.getOperand(0)) : get(operation.getOperand(0));
    Value *fill = is_signed ? CreateAShr(parts.back(), 63) : getInt64(0),
          *by = get(operation.getOperand(1))[0];
    if (const auto *known = dyn_cast<ConstantInt>(by))
      return shift(parts, direction * int(known->getZExtValue()), fill);
    for (int step = 1; step < int(bits_of(&operation)); step *= 2)
      parts =
          select(CreateIsNotNull(CreateAnd(by, step)), shift(parts, direction * step, fill), parts);
    return parts;
  }

  Value *compare(ICmpInst &test) {
    const auto operand = [&](unsigned index) {
      return test.isSigned() ? get_signed(test.getOperand(index)) : get(test.getOperand(index));
    };
    const limbs a = operand(0), b = operand(1);
    Value *result = nullptr;
    for (std::size_t index = 0; index < a.size(); ++index) {
      Value *here =
          CreateICmp(index + 1 == a.size() ? test.getPredicate() : test.getUnsignedPredicate(),
                     a[index], b[index]);
      result = result ? CreateSelect(CreateICmpEQ(a[index], b[index]), result, here) : here;
    }
    return result;
  }

  /// Empty when there is no rule.
  limbs compute(Instruction &instruction) {
    const auto operand = [&](unsigned index) { return get(instruction.getOperand(index)); };
    const auto signed_operand = [&](unsigned index) {
      return get_signed(instruction.getOperand(index));
    };
    const auto apply = [&](Value *x, Value *y) {
      return CreateBinOp(Instruction::BinaryOps(instruction.getOpcode()), x, y);
    };
    Value *const source = instruction.getOperand(0);
    const bool is_one_limb = !source->getType()->isIntegerTy() || bits_of(source) <= 64;
    switch (instruction.getOpcode()) {
    case Instruction::PHI: {
      limbs parts(count_for(bits_of(&instruction)));
      for (Value *&part : parts) part = CreatePHI(getInt64Ty(), 2);
      return parts;
    }
    case Instruction::ZExt:
    case Instruction::Trunc:
    case Instruction::Freeze: return operand(0);
    case Instruction::SExt: return get_signed(source, count_for(bits_of(&instruction)));
    case Instruction::And:
    case Instruction::Or:
    case Instruction::Xor: return each(operand(0), operand(1), apply);
    case Instruction::Add: return add(operand(0), operand(1), false);
    case Instruction::Sub:
      return add(operand(0),
                 each(operand(1), operand(1), [&](Value *x, Value *) { return CreateNot(x); }),
                 true);
    case Instruction::Mul: return multiply(operand(0), operand(1));
    case Instruction::Shl:
    case Instruction::LShr:
    case Instruction::AShr: return shift(instruction);
    case Instruction::ICmp: return {compare(cast<ICmpInst>(instruction))};
    case Instruction::Select: return select(source, operand(1), operand(2));
    case Instruction::UDiv:
    case Instruction::URem: return is_one_limb ? each(operand(0), operand(1), apply) : limbs();
    case Instruction::SDiv:
    case Instruction::SRem:
      return is_one_limb ? each(signed_operand(0), signed_operand(1), apply) : limbs();
    case Instruction::UIToFP:
      return is_one_limb ? limbs{CreateUIToFP(operand(0)[0], instruction.getType())} : limbs();
    case Instruction::SIToFP:
      return is_one_limb ? limbs{CreateSIToFP(signed_operand(0)[0], instruction.getType())}
                         : limbs();
    case Instruction::FPToSI:
    case Instruction::FPToUI:
      return bits_of(&instruction) < 64 ? limbs{CreateFPToSI(source, getInt64Ty())} : limbs();
    case Instruction::PtrToInt: return {CreatePtrToInt(source, getInt64Ty())};
    default: return {};
    }
  }

  DenseMap<Value *, limbs> known_;
};

} // namespace

Error legalize_integers(Function &kernel) {
  for (Instruction *instruction : all(kernel))
    if (isa<LoadInst, StoreInst>(instruction)) split_access(*instruction);
  SPOKE_TRY(legalizer(kernel.getContext()).run(kernel));
  run_passes(kernel, "instsimplify,dce");
  return Error::success();
}

} // namespace spoke::compiler::opencl
