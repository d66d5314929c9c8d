// LLVM keeps a structure that is only ever copied, such as a vec on its way from global to local
// memory, in private memory, and the back end copies 8 bytes at a time. As loads and stores it goes
// through registers, 16 bytes at a time where it is aligned for that.
//
//   memcpy(align 16 %to, align 16 %from, 16)    ->    store <4 x i32> (load %from), %to
#include "targets/cuda/passes.hpp"

using namespace llvm;

namespace spoke::compiler::cuda {

void widen_copies(Function &function) {
  constexpr std::uint64_t word_bytes = 4, widest = 16, most_bytes = 64;
  for (MemCpyInst *copy : all<MemCpyInst>(function)) {
    const auto *length = dyn_cast<ConstantInt>(copy->getLength());
    if (!length || length->uge(most_bytes + 1) || copy->isVolatile()) continue;
    const std::uint64_t bytes = length->getZExtValue();
    const Align piece =
        commonAlignment(std::min({copy->getDestAlign().valueOrOne(),
                                  copy->getSourceAlign().valueOrOne(), Align(widest)}),
                        bytes);
    if (piece < word_bytes) continue;
    IRBuilder<> builder(copy);
    Type *type = builder.getInt32Ty();
    if (piece > word_bytes) type = FixedVectorType::get(type, piece.value() / word_bytes);
    const auto place = [&](Value *start, std::size_t index) {
      return builder.CreateConstInBoundsGEP1_64(type, start, index);
    };
    // The loads come first, so that they are in flight together.
    SmallVector<Value *> pieces;
    while (pieces.size() * piece.value() < bytes)
      pieces.push_back(
          builder.CreateAlignedLoad(type, place(copy->getRawSource(), pieces.size()), piece));
    for (const auto &[index, value] : enumerate(pieces))
      builder.CreateAlignedStore(value, place(copy->getRawDest(), index), piece);
    copy->eraseFromParent();
  }
}

} // namespace spoke::compiler::cuda
