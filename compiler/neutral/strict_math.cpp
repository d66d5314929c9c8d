// Kernels always round to nearest and raise no exceptions, so the forms that clang writes under
// -frounding-math, -ffp-model=strict or FENV_ACCESS mean no more than the plain ones.
//
//   call @llvm.experimental.constrained.fadd(%a, %b, ...)    ->    fadd %a, %b
//   call @llvm.experimental.constrained.sin(%a, ...)         ->    call @llvm.sin(%a)
#include "neutral/neutral.hpp"
#include "support/ir.hpp"

using namespace llvm;

namespace spoke::compiler {
namespace {

Value *plain_form(ConstrainedFPIntrinsic &call) {
  IRBuilder<> builder(&call);
  if (isa<FPMathOperator>(call)) builder.setFastMathFlags(call.getFastMathFlags());
  const SmallVector<Value *> operands(call.arg_begin(),
                                      call.arg_begin() + call.getNonMetadataArgCount());
  if (const auto *test = dyn_cast<ConstrainedFPCmpIntrinsic>(&call))
    return builder.CreateFCmp(test->getPredicate(), operands[0], operands[1]);
  const auto instruction = [&](unsigned opcode) {
    return Instruction::isCast(opcode)
               ? builder.CreateCast(Instruction::CastOps(opcode), operands[0], call.getType())
               : builder.CreateNAryOp(opcode, operands);
  };
  switch (call.getIntrinsicID()) {
#define INSTRUCTION(plain, operand_count, rounds, constrained)                                     \
  case Intrinsic::constrained: return instruction(Instruction::plain);
#define FUNCTION(plain, operand_count, rounds, constrained)                                        \
  case Intrinsic::constrained:                                                                     \
    return builder.CreateIntrinsic(call.getType(), Intrinsic::plain, operands);
#include <llvm/IR/ConstrainedOps.def>
  default: llvm_unreachable("LLVM's table has every constrained intrinsic");
  }
}

} // namespace

void drop_strict_math(Function &function) {
  function.removeFnAttr(Attribute::StrictFP);
  for (CallInst *call : all<CallInst>(function)) {
    call->removeFnAttr(Attribute::StrictFP);
    if (auto *constrained = dyn_cast<ConstrainedFPIntrinsic>(call))
      replace(call, plain_form(*constrained));
    else if (call->getIntrinsicID() == Intrinsic::get_rounding)
      replace(call,
              ConstantInt::get(call->getType(), to_underlying(RoundingMode::NearestTiesToEven)));
  }
}

} // namespace spoke::compiler
