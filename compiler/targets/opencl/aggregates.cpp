// Leaves no structure as a value.
//
//   phi { i64, float }    ->    a phi for each member
//   load { i32, i1 }      ->    a load for each member
#include "targets/opencl/passes.hpp"

using namespace llvm;

namespace spoke::compiler::opencl {
namespace {

/// Makes an access of a structure or an array one of each member.
void split_access(Instruction &access) {
  Type *type = getLoadStoreType(&access);
  if (!type->isAggregateType()) return;
  IRBuilder<> builder(&access);
  auto *store = dyn_cast<StoreInst>(&access);
  Value *whole = store ? store->getValueOperand() : PoisonValue::get(type);
  const unsigned members =
      type->isStructTy() ? type->getStructNumElements() : type->getArrayNumElements();
  SmallVector<Instruction *> parts;
  for (unsigned member = 0; member < members; ++member) {
    const std::uint64_t offset = access.getDataLayout().getIndexedOffsetInType(
        type, {builder.getInt32(0), builder.getInt32(member)});
    Value *address =
        builder.CreatePtrAdd(getLoadStorePointerOperand(&access), builder.getInt64(offset));
    const Align alignment = commonAlignment(getLoadStoreAlignment(&access), offset);
    if (store) {
      parts.push_back(builder.CreateAlignedStore(builder.CreateExtractValue(whole, member), address,
                                                 alignment, access.isVolatile()));
    } else {
      parts.push_back(builder.CreateAlignedLoad(ExtractValueInst::getIndexedType(type, member),
                                                address, alignment, access.isVolatile()));
      whole = builder.CreateInsertValue(whole, parts.back(), member);
    }
  }
  replace(&access, store ? nullptr : whole);
  for (Instruction *part : parts) split_access(*part);
}

} // namespace

void split_aggregates(Function &kernel) {
  // A choice passes through a variable, which SROA then removes.
  for (Instruction *instruction : all(kernel)) {
    if (!instruction->getType()->isAggregateType()) continue;
    if (auto *phi = dyn_cast<PHINode>(instruction)) {
      DemotePHIToStack(phi);
    } else if (isa<FreezeInst>(instruction)) {
      replace(instruction, instruction->getOperand(0));
    } else if (auto *select = dyn_cast<SelectInst>(instruction)) {
      Value *variable =
          IRBuilder<>(&kernel.getEntryBlock().front()).CreateAlloca(select->getType());
      IRBuilder<>(select).CreateStore(select->getFalseValue(), variable);
      IRBuilder<>(SplitBlockAndInsertIfThen(select->getCondition(), select, false))
          .CreateStore(select->getTrueValue(), variable);
      replace(select, IRBuilder<>(select).CreateLoad(select->getType(), variable));
    }
  }
  for (Instruction *instruction : all(kernel))
    if (isa<LoadInst, StoreInst>(instruction)) split_access(*instruction);
  run_passes(kernel, "sroa,instsimplify,dce");
}

} // namespace spoke::compiler::opencl
