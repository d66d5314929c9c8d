// Calls glibc for math.
//
//   float @__spoke_exp_f32(float)                      ->  @expf
//   <16 x float> @__spoke_exp_f32.16(<16 x float>)     ->  @_ZGVdN8v_expf, twice
#include "targets/host/passes.hpp"

#include <llvm/Analysis/VectorUtils.h>

using namespace llvm;

namespace spoke::compiler::host {
namespace {

/// The rows of spoke/math.def that libmvec lacks, as of glibc 2.35.
constexpr StringRef scalar_only[] = {"tgamma", "fmod", "remainder"};

Value *call_lanes(IRBuilder<> &builder, CallInst &call, const std::string &symbol) {
  auto *type = cast<FixedVectorType>(call.getType());
  Value *results = PoisonValue::get(type);
  for (unsigned lane = 0; lane < type->getNumElements(); ++lane) {
    SmallVector<Value *> arguments;
    for (Value *argument : call.args())
      arguments.push_back(builder.CreateExtractElement(argument, lane));
    results = builder.CreateInsertElement(
        results, call_pure(builder, symbol, type->getElementType(), arguments), lane);
  }
  return results;
}

/// The names are those of the x86-64 vector function ABI.
Value *call_vectors(IRBuilder<> &builder, CallInst &call, const std::string &symbol,
                    unsigned bits) {
  auto *type = cast<FixedVectorType>(call.getType());
  bits = std::min<unsigned>(bits, type->getPrimitiveSizeInBits());
  const unsigned step = bits / type->getScalarSizeInBits();
  const std::string name = (bits == 512 ? "_ZGVeN" : "_ZGVdN") + std::to_string(step) +
                           std::string(call.arg_size(), 'v') + "_" + symbol;
  SmallVector<Value *> parts;
  for (unsigned lane = 0; lane < type->getNumElements(); lane += step) {
    SmallVector<Value *> arguments;
    for (Value *argument : call.args())
      arguments.push_back(
          builder.CreateShuffleVector(argument, createSequentialMask(lane, step, 0)));
    parts.push_back(call_pure(builder, name, arguments[0]->getType(), arguments));
  }
  return parts.size() == 1 ? parts[0] : concatenateVectors(builder, parts);
}

} // namespace

void call_math_library(Function &function, unsigned vector_bits) {
  for (CallInst *call : all<CallInst>(function)) {
    const std::optional<math_function> row = math_function_called(call);
    if (!row) continue;
    StringRef name = row->name;
    // The form in which library/math.cpp calls a function that it improves on.
    name.consume_front("libm_");
    const std::string symbol = name.str() + (row->is_float ? "f" : "");
    IRBuilder<> builder(call);
    if (!call->getType()->isVectorTy())
      replace(call,
              call_pure(builder, symbol, call->getType(), SmallVector<Value *>(call->args())));
    else if (vector_bits == 0 || is_contained(scalar_only, name))
      replace(call, call_lanes(builder, *call, symbol));
    else
      replace(call, call_vectors(builder, *call, symbol, vector_bits));
  }
}

} // namespace spoke::compiler::host
