// Leaves only calls that the common device library can answer.
//
//   call @std::__throw_length_error(...)   ->   call @llvm.trap()
//   call float @llvm.sin.f32(float %x)     ->   call float @sinf(float %x)
#include "neutral/neutral.hpp"
#include "support/ir.hpp"

#include <llvm/ADT/StringSwitch.h>

using namespace llvm;

namespace spoke::compiler {
namespace {

bool is_library_function(StringRef symbol) {
  if (!symbol.consume_front("_Z")) return false;
  if (symbol.consume_front("N")) symbol = symbol.ltrim("KVRO");
  return symbol.starts_with("St") || symbol.starts_with("4sycl") ||
         symbol.starts_with("9__gnu_cxx");
}

bool begins_library_throw(const CallInst &call) {
  const StringRef callee = callee_name(&call);
  if (callee == "__cxa_allocate_exception")
    return is_library_function(call.getFunction()->getName());
  return callee == "spoke_called_outside_kernel" || callee == "__cxa_pure_virtual" ||
         (is_library_function(callee) && call.doesNotReturn() &&
          (callee.contains("throw") || callee.contains("fail_")));
}

void trap_library_throws(Function &function) {
  for (BasicBlock &block : function)
    for (Instruction &instruction : block)
      if (auto *call = dyn_cast<CallInst>(&instruction); call && begins_library_throw(*call)) {
        IRBuilder<>(call).CreateIntrinsic(Intrinsic::trap, {});
        changeToUnreachable(call);
        break;
      }
}

/// The C function, for `double`, that does the same.
StringRef libm_name(const Instruction &instruction) {
  if (instruction.getOpcode() == Instruction::FRem) return "fmod";
  StringRef name = callee_name(&instruction);
  if (!name.consume_front("llvm.")) return {};
  name = name.split('.').first;
  static constexpr StringRef shared_names[] = {
      "sin",   "cos",    "tan",     "asin",  "acos",   "atan",  "atan2", "sinh",  "cosh",
      "tanh",  "pow",    "powi",    "exp",   "exp2",   "exp10", "log",   "log2",  "log10",
      "ldexp", "lround", "llround", "lrint", "llrint", "frexp", "modf",  "sincos"};
  return is_contained(shared_names, name) ? name : StringRef();
}

Value *call_libm(IRBuilder<> &builder, StringRef name, Type *result, SmallVector<Value *> operands);

/// libm has no functions for 16 bits, so these go by way of float.
Value *call_libm_for_half(IRBuilder<> &builder, StringRef name, Type *result,
                          SmallVector<Value *> operands) {
  Type *const half = operands[0]->getType();
  const auto widen = [&](Type *type) { return type == half ? builder.getFloatTy() : type; };
  const auto narrow = [&](Value *value) {
    return value->getType()->isFloatTy() ? builder.CreateFPTrunc(value, half) : value;
  };
  for (Value *&operand : operands)
    if (operand->getType() == half) operand = builder.CreateFPExt(operand, builder.getFloatTy());
  if (!result->isStructTy()) return narrow(call_libm(builder, name, widen(result), operands));
  Value *wide = call_libm(builder, name,
                          StructType::get(widen(result->getStructElementType(0)),
                                          widen(result->getStructElementType(1))),
                          operands);
  Value *pair = PoisonValue::get(result);
  for (const unsigned part : {0, 1})
    pair = builder.CreateInsertValue(pair, narrow(builder.CreateExtractValue(wide, part)), part);
  return pair;
}

Value *call_libm(IRBuilder<> &builder, StringRef name, Type *result,
                 SmallVector<Value *> operands) {
  Type *const real = operands[0]->getType();
  if (auto *vector = dyn_cast<FixedVectorType>(result)) {
    Value *joined = PoisonValue::get(result);
    for (unsigned lane = 0; lane < vector->getNumElements(); ++lane) {
      SmallVector<Value *> parts;
      for (Value *operand : operands)
        parts.push_back(operand->getType()->isVectorTy()
                            ? builder.CreateExtractElement(operand, lane)
                            : operand);
      joined = builder.CreateInsertElement(
          joined, call_libm(builder, name, vector->getElementType(), parts), lane);
    }
    return joined;
  }
  if (real->is16bitFPTy()) return call_libm_for_half(builder, name, result, operands);
  std::string symbol = (name + (real->isFloatTy() ? "f" : real->isDoubleTy() ? "" : "l")).str();
  if (name == "powi") symbol = real->isFloatTy() ? "__powisf2" : "__powidf2";
  auto *pair = dyn_cast<StructType>(result);
  if (!pair) return call_named(builder, symbol, result, operands);

  // C passes further results through pointers, and sincos passes both so.
  BasicBlock &entry = builder.GetInsertBlock()->getParent()->getEntryBlock();
  const unsigned returned = name == "sincos" ? 0 : 1;
  for (unsigned part = returned; part < 2; ++part)
    operands.push_back(IRBuilder<>(&entry, entry.begin()).CreateAlloca(pair->getElementType(part)));
  Value *first = call_named(builder, symbol, returned ? real : builder.getVoidTy(), operands);
  if (!returned) first = builder.CreateLoad(real, operands[1]);
  Value *second = builder.CreateLoad(pair->getElementType(1), operands.back());
  return builder.CreateInsertValue(builder.CreateInsertValue(PoisonValue::get(pair), first, 0),
                                   second, 1);
}

} // namespace

void prepare_library_calls(Module &module) {
  for (Function &function : module) trap_library_throws(function);
  for (Instruction *instruction : all(module)) {
    const StringRef name = libm_name(*instruction);
    if (name.empty()) continue;
    auto *call = dyn_cast<CallInst>(instruction);
    IRBuilder<> builder(instruction);
    replace(instruction,
            call_libm(builder, name, instruction->getType(),
                      SmallVector<Value *>(call ? call->args() : instruction->operands())));
  }
}

} // namespace spoke::compiler
