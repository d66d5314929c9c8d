// The form of a kernel for a driver that has sub-groups of its own. It also takes that driver's
// functions of work-groups, and its atomic sums of real numbers. In any other form a sub-group is
// one work-item.
//
//   __spoke_lane_id()           ->    get_sub_group_local_id()
//   __spoke_shuffle(x, lane)    ->    spoke_shuffle(x, lane % width, members)
//
// What begins with `spoke_` differs among drivers. The source's prologue defines it, and for SPIR-V
// it becomes the function of Khronos' extensions.
#include "support/members.hpp"
#include "targets/opencl/passes.hpp"

#include <llvm/Analysis/InstructionSimplify.h>
#include <spoke/intrinsics.hpp>

using namespace llvm;

namespace spoke::compiler::opencl {
namespace {

CallInst *call_together(IRBuilderBase &builder, StringRef name, Type *result,
                        ArrayRef<Value *> arguments) {
  CallInst *call = call_builtin(builder, name, result, arguments);
  call->setAttributes({});
  call->getCalledFunction()->setAttributes({});
  call->getCalledFunction()->setConvergent();
  return call;
}

/// A driver may give the size of a work-group that is smaller than its sub-groups.
Value *width_of_sub_groups(IRBuilder<> &builder, unsigned required) {
  if (required) return builder.getInt32(required);
  Value *most = call_builtin(builder, "get_max_sub_group_size", builder.getInt32Ty(), {});
  Value *zeros = call_builtin(builder, "clz", most->getType(),
                              builder.CreateSub(builder.CreateShl(most, 1), builder.getInt32(1)));
  return builder.CreateLShr(builder.getInt32(1U << 31), zeros);
}

/// In a kernel with barriers, Intel's CPU runtime may lose what was computed from a value that
/// differs among sub-groups but not within them. So the size seems to differ among work-items.
Value *size_of_sub_group(IRBuilder<> &builder) {
  Function &item = *builder.GetInsertBlock()->getParent();
  Value *size = call_builtin(builder, "get_sub_group_size", builder.getInt32Ty(), {});
  if (calls_of(item, intrinsic::work_group_barrier).empty()) return size;
  return builder.CreateAdd(size,
                           builder.CreateTrunc(hidden_zero_of_each_item(item), size->getType()));
}

Value *combine_in_group(IRBuilder<> &builder, CallInst &call) {
  constexpr const char *ways[] = {"reduce", "scan_inclusive", "scan_exclusive"},
                       *operations[] = {"add", "min", "max"};
  const unsigned bits = 8 * literal_argument(call, 1), function = literal_argument(call, 3);
  Type *word = builder.getIntNTy(bits);
  Type *type = !literal_argument(call, 2) ? word
               : bits == 32               ? builder.getFloatTy()
                                          : builder.getDoubleTy();
  Value *result = call_together(
      builder,
      ("work_group_" + Twine(ways[function / group_inclusive_scan]) + "_" +
       operations[function % group_inclusive_scan])
          .str(),
      type, builder.CreateBitCast(builder.CreateTrunc(call.getArgOperand(0), word), type));
  return builder.CreateZExt(builder.CreateBitCast(result, word), call.getType());
}

/// Null for an intrinsic that is the same in every form.
Value *answer(IRBuilder<> &builder, CallInst &call, const intrinsic_row &row, Value *width,
              Value *members) {
  const auto ask = [&](StringRef name) {
    return call_builtin(builder, name, builder.getInt32Ty(), {});
  };
  switch (row.id) {
  case intrinsic::sub_group_width: return width;
  case intrinsic::lane_id: return ask("get_sub_group_local_id");
  case intrinsic::sub_group_id: return ask("get_sub_group_id");
  case intrinsic::sub_group_count: return ask("get_num_sub_groups");
  case intrinsic::sub_group_size: return size_of_sub_group(builder);
  case intrinsic::sub_group_barrier:
    return call_together(builder, "spoke_sub_group_barrier", call.getType(), members);
  case intrinsic::shuffle:
    return call_together(
        builder, "spoke_shuffle", call.getType(),
        {call.getArgOperand(0),
         builder.CreateAnd(call.getArgOperand(1), builder.CreateSub(width, builder.getInt32(1))),
         members});
  case intrinsic::ballot:
    return call_together(
        builder, "spoke_ballot", call.getType(),
        {builder.CreateZExt(call.getArgOperand(0), builder.getInt32Ty()), members});
  case intrinsic::has_group_functions:
    return builder.CreateIsNotNull(ask("spoke_has_group_functions"));
  case intrinsic::combine_in_group: return combine_in_group(builder, call);
  default: return nullptr;
  }
}

Value *ballot_for_spirv(IRBuilder<> &builder, Value *vote) {
  CallInst *words = call_named(builder, "_Z16sub_group_balloti",
                               FixedVectorType::get(builder.getInt32Ty(), 4), vote);
  words->getCalledFunction()->setCallingConv(CallingConv::SPIR_FUNC);
  words->setCallingConv(CallingConv::SPIR_FUNC);
  const auto word = [&](std::uint64_t index) {
    return builder.CreateZExt(builder.CreateExtractElement(words, builder.getInt32(index)),
                              builder.getInt64Ty());
  };
  Value *low = word(0);
  return builder.CreateOr(builder.CreateShl(word(1), 32), low);
}

} // namespace

bool is_real_sum(const Value *value) {
  const auto *update = dyn_cast<AtomicRMWInst>(value);
  return update && update->getOperation() == AtomicRMWInst::FAdd &&
         (update->getType()->isFloatTy() || update->getType()->isDoubleTy());
}

bool is_group_function(const Value *value) { return callee_name(value).contains("work_group_"); }

bool gains_from_own_functions(Function &item) {
  return any_of(instructions(item), [](const Instruction &each) {
    const intrinsic_row *row = intrinsic_called(&each);
    return row ? row->about == intrinsic_row::subject::sub_group ||
                     row->about == intrinsic_row::subject::group_function
               : is_real_sum(&each);
  });
}

void call_own_functions(unit &code) {
  Function &item = code.kernel();
  if (!item.hasFnAttribute(uses_own_functions)) return;
  IRBuilder<> builder(item.getContext());
  Value *whole = builder.getInt32(~0U);
  const DenseMap<BasicBlock *, Value *> masks =
      members_of_blocks(item, whole, [](IRBuilderBase &at, Value *condition, Value *mask) {
        return call_together(at, "spoke_lanes_with", mask->getType(),
                             {at.CreateZExt(condition, mask->getType()), mask});
      });
  builder.SetInsertPoint(item.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value *width = width_of_sub_groups(builder, code.facts().required_sub_group_size);
  bool has_sub_groups = code.facts().required_sub_group_size != 0;
  for (CallInst *call : all<CallInst>(item)) {
    const intrinsic_row *row = intrinsic_called(call);
    if (!row) continue;
    has_sub_groups |= row->about == intrinsic_row::subject::sub_group;
    builder.SetInsertPoint(call);
    if (Value *result =
            answer(builder, *call, *row, width, masks.lookup_or(call->getParent(), whole)))
      replace(call, result);
  }
  if (has_sub_groups) code.variants += "sub-groups ";
}

void spell_own_functions_for_spirv(Function &kernel, const image::kernel_facts &facts) {
  if (!kernel.hasFnAttribute(uses_own_functions)) return;
  IRBuilder<> builder(kernel.getContext());
  if (facts.required_sub_group_size)
    kernel.setMetadata("intel_reqd_sub_group_size",
                       MDNode::get(kernel.getContext(), ConstantAsMetadata::get(builder.getInt32(
                                                            facts.required_sub_group_size))));
  SmallVector<WeakVH> questions;
  for (CallInst *call : all<CallInst>(kernel)) {
    const StringRef name = callee_name(call);
    builder.SetInsertPoint(call);
    if (name.contains("spoke_shuffle"))
      replace(call, call_together(builder, "sub_group_shuffle", call->getType(),
                                  {call->getArgOperand(0), call->getArgOperand(1)}));
    else if (name.contains("spoke_ballot"))
      replace(call, ballot_for_spirv(builder, call->getArgOperand(0)));
    else if (name.contains("spoke_sub_group_barrier"))
      replace(call, call_together(builder, "sub_group_barrier", call->getType(),
                                  builder.getInt32(local_and_global_fence)));
    else if (name.contains("spoke_lanes_with"))
      replace(call, builder.getInt32(0));
    else if (name.contains("spoke_"))
      questions.push_back(call);
  }
  // It has functions of work-groups, and a work-item may not leave early.
  for (Value *question : questions)
    if (question)
      replaceAndRecursivelySimplify(
          cast<Instruction>(question),
          builder.getInt32(callee_name(question).contains("has_group_functions")));
  removeUnreachableBlocks(kernel);
}

} // namespace spoke::compiler::opencl
