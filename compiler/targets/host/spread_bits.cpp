// Without AVX-512, LLVM would carry a mask from block to block as bytes, and often builds those one
// bit at a time. Its users want a sign bit in each lane, which two instructions give.
//
//   bitcast i16 %bits to <16 x i1>    ->    (splat %bits << <31, 30, ...>) < 0
#include "targets/host/passes.hpp"

using namespace llvm;

namespace spoke::compiler::host {
namespace {

/// The width of the elements that the user masks, if a mask of that width can be made quickly.
unsigned width_for(const Instruction &user) {
  Type *type = (user.getType()->isVoidTy() ? user.getOperand(0) : &user)->getType();
  return user.getDataLayout().getTypeSizeInBits(type->getScalarType()) == 64 ? 64 : 32;
}

Value *spread(IRBuilder<> &builder, Value *bits, unsigned width) {
  const unsigned lanes = bits->getType()->getIntegerBitWidth();
  SmallVector<Constant *> shifts;
  for (unsigned lane = 0; lane < lanes; ++lane)
    shifts.push_back(builder.getIntN(width, width - 1 - lane));
  Value *all = builder.CreateVectorSplat(lanes, builder.CreateZExt(bits, builder.getIntNTy(width)));
  return builder.CreateIsNeg(builder.CreateShl(all, ConstantVector::get(shifts)));
}

} // namespace

void spread_bits_where_used(Function &function) {
  for (BitCastInst *mask : all<BitCastInst>(function)) {
    if (!mask->getSrcTy()->isIntegerTy() || !mask->getType()->isIntOrIntVectorTy(1) ||
        mask->getSrcTy()->getIntegerBitWidth() > 32)
      continue;
    SmallDenseMap<std::pair<BasicBlock *, unsigned>, Value *> copies;
    for (Use &use : make_early_inc_range(mask->uses())) {
      auto *user = cast<Instruction>(use.getUser());
      if (isa<PHINode>(user)) continue;
      BasicBlock *block = user->getParent();
      IRBuilder<> builder(block == mask->getParent() ? mask : &*block->getFirstInsertionPt());
      Value *&copy = copies[{block, width_for(*user)}];
      if (!copy) copy = spread(builder, mask->getOperand(0), width_for(*user));
      use = copy;
    }
  }
}

} // namespace spoke::compiler::host
