// LLVM's IR has no shuffle whose lanes are not constants, and for each lane that is extracted, the
// back end stores the whole vector again. So a shuffle stays a call until the variant's instruction
// set is known.
//
//   spoke.permute.16(values, sources)    ->    AVX-512: vpermd    AVX2: 4 vpermd, 2 blends
#include "targets/host/passes.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicsX86.h>

using namespace llvm;

namespace spoke::compiler::host {
namespace {

constexpr StringRef prefix = "spoke.permute.";

unsigned length_of(const Value *vector) {
  return cast<FixedVectorType>(vector->getType())->getNumElements();
}

Value *lane_by_lane(IRBuilderBase &builder, Value *values, Value *sources) {
  Value *result = PoisonValue::get(values->getType());
  for (unsigned lane = 0; lane < length_of(values); ++lane)
    result = builder.CreateInsertElement(
        result, builder.CreateExtractElement(values, builder.CreateExtractElement(sources, lane)),
        lane);
  return result;
}

/// `instruction` permutes `width` lanes by the low bits of their sources.
Value *by_registers(IRBuilderBase &builder, Value *values, Value *sources,
                    Intrinsic::ID instruction, unsigned width) {
  const auto part = [&](Value *whole, unsigned first) {
    return builder.CreateShuffleVector(whole, createSequentialMask(first, width, 0));
  };
  SmallVector<Value *> results;
  for (unsigned to = 0; to < length_of(values); to += width) {
    Value *wanted = part(sources, to), *result = nullptr;
    for (unsigned from = 0; from < length_of(values); from += width) {
      Value *taken = builder.CreateIntrinsic(instruction, {part(values, from), wanted});
      result = !result
                   ? taken
                   : builder.CreateSelect(
                         builder.CreateICmpSLT(wanted, ConstantInt::get(wanted->getType(), from)),
                         result, taken);
    }
    results.push_back(result);
  }
  return results.size() == 1 ? results.front() : concatenateVectors(builder, results);
}

} // namespace

Value *permute(IRBuilderBase &builder, Value *values, Value *sources) {
  return call_pure(builder, prefix + Twine(length_of(values)), values->getType(),
                   {values, sources});
}

void expand_permutes(Function &function) {
  const StringRef features = function.getFnAttribute("target-features").getValueAsString();
  bool has_constants = false;
  for (CallInst *call : all<CallInst>(function)) {
    if (!callee_name(call).starts_with(prefix)) continue;
    IRBuilder<> builder(call);
    Value *values = call->getArgOperand(0), *sources = call->getArgOperand(1);
    has_constants |= isa<Constant>(values) && isa<Constant>(sources);
    if (isa<Constant>(sources))
      replace(call,
              builder.CreateShuffleVector(values, PoisonValue::get(values->getType()), sources));
    else if (!features.contains("avx2"))
      replace(call, lane_by_lane(builder, values, sources));
    else if (features.contains("avx512") && length_of(values) >= 16)
      replace(call,
              by_registers(builder, values, sources, Intrinsic::x86_avx512_permvar_si_512, 16));
    else
      replace(call, by_registers(builder, values, sources, Intrinsic::x86_avx2_permd, 8));
  }
  // LLVM 22's back end loses lanes where it folds a chain of such shuffles itself.
  if (has_constants) run_passes(function, "instsimplify");
}

} // namespace spoke::compiler::host
