// Lanes usually index their private arrays alike. With the arrays interleaved, that is one vector
// access instead of a gather.
//
//   float t[8]; t[k]    ->    float t[8][lanes]; t[k][lane]
#include "targets/host/passes.hpp"

#include <llvm/Analysis/Utils/Local.h>

using namespace llvm;

namespace spoke::compiler::host {
namespace {

/// A variable that is only ever accessed in aligned elements of one size.
struct array_uses {
  std::uint64_t element_bytes = 0;
  std::vector<Instruction *> accesses, markers;
  std::vector<MemSetInst *> fills;

  bool collect(Instruction &address) {
    for (Use &use : address.uses()) {
      auto *user = cast<Instruction>(use.getUser());
      auto *fill = dyn_cast<MemSetInst>(user);
      if (isa<GetElementPtrInst>(user)) {
        if (!collect(*user)) return false;
      } else if (user->isLifetimeStartOrEnd()) {
        markers.push_back(user);
      } else if (fill && isa<ConstantInt>(fill->getLength()) &&
                 isa<ConstantInt>(fill->getValue())) {
        fills.push_back(fill);
      } else if (isa<LoadInst>(user) || (isa<StoreInst>(user) && use.getOperandNo() == 1)) {
        const std::uint64_t bytes = user->getDataLayout().getTypeStoreSize(getLoadStoreType(user));
        if (!isPowerOf2_64(bytes) || getLoadStoreAlignment(user) < bytes ||
            (element_bytes && element_bytes != bytes))
          return false;
        element_bytes = bytes;
        accesses.push_back(user);
      } else {
        return false;
      }
    }
    return true;
  }

  bool fills_whole_elements() const {
    return all_of(fills, [&](const MemSetInst *fill) {
      const std::uint64_t bytes = fill->getLengthInBytes()->getZExtValue();
      return bytes && bytes % element_bytes == 0 &&
             fill->getDestAlign().valueOrOne() >= element_bytes;
    });
  }
};

StoreInst *expand_to_loop(MemSetInst &fill, std::uint64_t element_bytes) {
  IRBuilder<> builder(&fill);
  const auto [body, index] = SplitBlockAndInsertSimpleForLoop(
      builder.getInt64(fill.getLengthInBytes()->getZExtValue() / element_bytes),
      fill.getIterator());
  builder.SetInsertPoint(body);
  Value *element = builder.getInt(
      APInt::getSplat(element_bytes * 8, cast<ConstantInt>(fill.getValue())->getValue()));
  StoreInst *store =
      builder.CreateStore(element, builder.CreateGEP(element->getType(), fill.getRawDest(), index));
  fill.eraseFromParent();
  return store;
}

Value *offset_of(IRBuilder<> &builder, Value *address) {
  auto *step = dyn_cast<GetElementPtrInst>(address);
  if (!step) return builder.getInt64(0);
  Value *earlier = offset_of(builder, step->getPointerOperand());
  return builder.CreateAdd(earlier, emitGEPOffset(&builder, step->getDataLayout(), step, true));
}

} // namespace

void interleave_private_arrays(Function &scalar) {
  const unsigned lanes = lanes_of(scalar);
  if (lanes == 1) return;
  for (AllocaInst *variable : all<AllocaInst>(scalar)) {
    array_uses uses;
    if (!uses.collect(*variable) || !uses.element_bytes || !uses.fills_whole_elements() ||
        variable->getAlign() < uses.element_bytes)
      continue;
    for (Instruction *marker : uses.markers) marker->eraseFromParent();
    for (MemSetInst *fill : uses.fills)
      uses.accesses.push_back(expand_to_loop(*fill, uses.element_bytes));

    IRBuilder<> builder(variable);
    const std::uint64_t bytes = *variable->getAllocationSize(scalar.getDataLayout());
    AllocaInst *shared = builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), bytes * lanes));
    shared->setAlignment(Align(64));
    shared->setMetadata(pack_variable, MDNode::get(scalar.getContext(), {}));
    for (Instruction *access : uses.accesses) {
      builder.SetInsertPoint(access);
      Value *row = builder.CreateMul(offset_of(builder, getLoadStorePointerOperand(access)),
                                     builder.getInt64(lanes));
      Value *lane = call_intrinsic(builder, intrinsic::lane_in_pack, builder.getInt64Ty());
      Value *offset =
          builder.CreateAdd(row, builder.CreateMul(lane, builder.getInt64(uses.element_bytes)));
      access->setOperand(isa<StoreInst>(access), builder.CreatePtrAdd(shared, offset));
      setLoadStoreAlignment(access, Align(uses.element_bytes));
    }
  }
  run_passes(scalar, "adce");
}

} // namespace spoke::compiler::host
