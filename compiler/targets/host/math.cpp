// Calls glibc for math.
//
//   float @__spoke_exp_f32(float)                      ->  @expf
//   <16 x float> @__spoke_exp_f32.16(<16 x float>)     ->  @_ZGVdN8v_expf, twice
#include "targets/host/passes.hpp"

#include <llvm/Analysis/VectorUtils.h>

using namespace llvm;

namespace spoke::compiler::host {
namespace {

/// Of the functions that library/math.cpp leaves to glibc, libmvec has had all but one since 2.35.
bool is_in_libmvec(StringRef name) {
  return SPOKE_HAS_WHOLE_LIBMVEC ? name != "fmod"
                                 : is_contained({"cos", "exp", "log", "pow", "sin"}, name);
}

/// library/math.cpp puts "libm_" before a function that it improves on.
StringRef name_of(math_function row) {
  row.name.consume_front("libm_");
  return row.name;
}

std::string symbol_of(const math_function &row) {
  return name_of(row).str() + (row.is_float ? "f" : "");
}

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

void call_scalar_math(Function &function) {
  for (CallInst *call : all<CallInst>(function)) {
    const std::optional<math_function> row = math_function_called(call);
    if (!row || call->getType()->isVectorTy()) continue;
    IRBuilder<> builder(call);
    replace(call, call_pure(builder, symbol_of(*row), call->getType(),
                            SmallVector<Value *>(call->args())));
  }
}

void call_vector_math(Function &function, unsigned vector_bits) {
  for (CallInst *call : all<CallInst>(function)) {
    const std::optional<math_function> row = math_function_called(call);
    if (!row) continue;
    assert(call->getType()->isVectorTy() && "call_scalar_math comes first");
    IRBuilder<> builder(call);
    replace(call, vector_bits == 0 || !is_in_libmvec(name_of(*row))
                      ? call_lanes(builder, *call, symbol_of(*row))
                      : call_vectors(builder, *call, symbol_of(*row), vector_bits));
  }
}

} // namespace spoke::compiler::host
