// Many kernels name a size of work-group only because CUDA wants one. If a kernel cannot tell how
// its items are grouped, the plugin may give it blocks that suit the GPU.
//
//   group * size + local    is    global id        groups * size    is    global size
#include "support/ptx.hpp"
#include "targets/cuda/passes.hpp"

#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace spoke::compiler::cuda {
namespace {

bool may_cooperate(const Instruction &instruction) {
  if (instruction.isVolatile() || is_ptx(instruction)) return true;
  if (instruction.isAtomic()) return is_within_work_group(instruction);
  if (const intrinsic_row *row = intrinsic_called(&instruction))
    return row->about != intrinsic_row::subject::position &&
           row->about != intrinsic_row::subject::image_unit;
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call && !(call->getCalledFunction() && call->getCalledFunction()->isDeclaration());
}

/// The axis, if `value` is the answer to `question` or its lower half.
std::optional<std::uint64_t> axis_of(Value *value, intrinsic question) {
  match(value, m_Trunc(m_Value(value)));
  if (!is_call_of(value, question)) return std::nullopt;
  return literal_argument(*cast<CallInst>(value), 0);
}

void say_in_global_terms(BinaryOperator &product, Value *size, Value *other) {
  const std::optional<std::uint64_t> axis = axis_of(size, intrinsic::local_size);
  if (!axis) return;
  IRBuilder<> builder(&product);
  const auto ask = [&](intrinsic question) {
    return builder.CreateTrunc(
        call_pure(builder, row_of(question).symbol, builder.getInt64Ty(), builder.getInt32(*axis)),
        product.getType());
  };
  if (axis_of(other, intrinsic::group_count) == axis) {
    product.replaceAllUsesWith(ask(intrinsic::global_size));
  } else if (axis_of(other, intrinsic::group_id) == axis) {
    Value *global = ask(intrinsic::global_id);
    product.replaceAllUsesWith(builder.CreateSub(global, ask(intrinsic::local_id)));
  }
}

} // namespace

bool ignores_groups(Function &item, const image::kernel_facts &facts) {
  if (facts.kind == image::kernel_kind::single_task || facts.required_work_group_size[0] ||
      any_of(instructions(item), may_cooperate))
    return false;
  if (none_of(instructions(item), gpu::asks_about_groups)) return true;

  Function *trial = copy_of(item);
  for (BinaryOperator *product : all<BinaryOperator>(*trial))
    for (const unsigned side : {0, 1})
      if (product->getOpcode() == Instruction::Mul)
        say_in_global_terms(*product, product->getOperand(side), product->getOperand(!side));
  run_passes(*trial, "early-cse,reassociate,instsimplify,adce");
  const bool ignores = none_of(instructions(*trial), gpu::asks_about_groups);
  trial->eraseFromParent();
  return ignores;
}

} // namespace spoke::compiler::cuda
