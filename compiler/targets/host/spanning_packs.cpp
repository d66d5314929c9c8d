// A pack lies in one row, so it cannot stand for a sub-group that spans rows, as in a work-group of
// 64 by 1. Such a launch gets a form that takes the whole work-group for one row, and works out
// each lane's ids.
//
//   local_id(0), local_id(1)    ->    local_id(0) % local_size(0), local_id(0) / local_size(0)
#include "targets/host/passes.hpp"

using namespace llvm;

namespace spoke::compiler::host {
namespace {

std::vector<CallInst *> ids_of_items(Function &function) {
  std::vector<CallInst *> calls = calls_of(function, intrinsic::local_id);
  append_range(calls, calls_of(function, intrinsic::global_id));
  return calls;
}

/// A kernel that never asks for its row most likely has one.
bool may_span_rows(Function &kernel, const image::kernel_facts &facts) {
  if (facts.dimensions == 1 || !kernel.hasFnAttribute(runs_in_step)) return false;
  if (const std::uint64_t row = facts.required_work_group_size[0];
      row && row % sub_group_width(kernel, facts) == 0)
    return false;
  return any_of(ids_of_items(kernel), [](CallInst *id) { return literal_argument(*id, 0) > 0; });
}

/// Exact for numbers below 2^15. The reciprocal is the same for all packs, and cannot trap.
Value *divide(IRBuilder<> &builder, Value *number, Value *divisor) {
  Value *scaled = builder.CreateFDiv(ConstantFP::get(builder.getDoubleTy(), 0x1p31),
                                     builder.CreateSIToFP(divisor, builder.getDoubleTy()));
  Value *reciprocal =
      builder.CreateAdd(builder.CreateFPToUI(scaled, builder.getInt32Ty()), builder.getInt32(1));
  return builder.CreateLShr(
      builder.CreateMul(number, builder.CreateZExt(reciprocal, number->getType())), 31);
}

} // namespace

void copy_for_spanning_packs(Function &kernel, const image::kernel_facts &facts) {
  if (!may_span_rows(kernel, facts)) return;
  Function &form = *copy_of(kernel);
  form.setName(facts.symbol + ".spanning");
  form.addFnAttr(spans_rows);
  const std::vector<CallInst *> calls = ids_of_items(form);

  IRBuilder<> builder(&*form.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  const auto ask = [&](intrinsic question, unsigned axis) {
    return call_intrinsic(builder, question, builder.getInt64Ty(), builder.getInt32(axis));
  };
  Value *local[3], *global[3], *rest = ask(intrinsic::local_id, 0);
  for (unsigned axis = 0; axis < 3; ++axis) {
    Value *size = ask(intrinsic::local_size, axis);
    Value *beyond = axis + 1 < facts.dimensions ? divide(builder, rest, size) : builder.getInt64(0);
    local[axis] = builder.CreateSub(rest, builder.CreateMul(beyond, size));
    global[axis] =
        builder.CreateAdd(builder.CreateMul(ask(intrinsic::group_id, axis), size), local[axis]);
    rest = beyond;
  }
  for (CallInst *call : calls)
    replace(call,
            (is_call_of(call, intrinsic::local_id) ? local : global)[literal_argument(*call, 0)]);
  make_form_for_packs(form, facts);
}

} // namespace spoke::compiler::host
