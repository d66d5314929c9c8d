// Lanes usually index their private arrays alike. With the arrays interleaved, that is one vector
// access instead of a gather.
//
//   float t[8]; t[k]    ->    float t[8][lanes]; t[k][lane]
#include "targets/host/passes.hpp"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace spoke::compiler::host {
namespace {

/// A variable that is only ever accessed in aligned elements of one size.
struct array_uses {
  std::uint64_t element_bytes = 0;
  std::vector<Instruction *> accesses, markers;
  SmallSetVector<MemIntrinsic *, 4> blocks; ///< fills and copies

  bool collect(Instruction &address) {
    for (Use &use : address.uses()) {
      auto *user = cast<Instruction>(use.getUser());
      if (isa<GetElementPtrInst>(user)) {
        if (!collect(*user)) return false;
      } else if (user->isLifetimeStartOrEnd()) {
        markers.push_back(user);
      } else if (isa<MemCpyInst>(user) ||
                 (isa<MemSetInst>(user) && isa<ConstantInt>(user->getOperand(1)))) {
        blocks.insert(cast<MemIntrinsic>(user));
        block_alignment = std::min(
            block_alignment, cast<CallInst>(user)->getParamAlign(use.getOperandNo()).valueOrOne());
      } else if (isa<LoadInst>(user) || (isa<StoreInst>(user) && use.getOperandNo() == 1)) {
        const std::uint64_t bytes = user->getDataLayout().getTypeStoreSize(getLoadStoreType(user));
        const Align alignment = std::max(getLoadStoreAlignment(user),
                                         getKnownAlignment(&address, user->getDataLayout()));
        if (!isPowerOf2_64(bytes) || alignment < bytes || (element_bytes && element_bytes != bytes))
          return false;
        element_bytes = bytes;
        accesses.push_back(user);
      } else {
        return false;
      }
    }
    return true;
  }

  bool blocks_have_whole_elements() const {
    return block_alignment >= element_bytes && all_of(blocks, [&](const MemIntrinsic *block) {
             const auto *length = dyn_cast<ConstantInt>(block->getLength());
             return length && !length->isZero() && length->getZExtValue() % element_bytes == 0;
           });
  }

private:
  Align block_alignment{Value::MaximumAlignment};
};

void expand_to_loop(MemIntrinsic &block, std::uint64_t element_bytes) {
  IRBuilder<> builder(&block);
  const auto [body, index] = SplitBlockAndInsertSimpleForLoop(
      builder.getInt64(block.getLengthInBytes()->getZExtValue() / element_bytes),
      block.getIterator());
  builder.SetInsertPoint(body);
  Type *const type = builder.getIntNTy(8 * element_bytes);
  Value *element = nullptr;
  if (auto *copy = dyn_cast<MemCpyInst>(&block))
    element = builder.CreateAlignedLoad(
        type, builder.CreateGEP(type, copy->getRawSource(), index),
        commonAlignment(copy->getSourceAlign().valueOrOne(), element_bytes));
  else
    element = builder.getInt(APInt::getSplat(
        8 * element_bytes, cast<ConstantInt>(cast<MemSetInst>(block).getValue())->getValue()));
  builder.CreateAlignedStore(element, builder.CreateGEP(type, block.getRawDest(), index),
                             commonAlignment(block.getDestAlign().valueOrOne(), element_bytes));
  block.eraseFromParent();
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
    if (!uses.collect(*variable) || !uses.element_bytes || !uses.blocks_have_whole_elements() ||
        variable->getAlign() < uses.element_bytes)
      continue;
    for (MemIntrinsic *block : uses.blocks) expand_to_loop(*block, uses.element_bytes);
    uses = {};
    [[maybe_unused]] const bool still_fits = uses.collect(*variable);
    assert(still_fits && uses.blocks.empty());
    for (Instruction *marker : uses.markers) marker->eraseFromParent();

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
