// LLVM keeps a structure that is only ever copied, such as a vec on its way from global to local
// memory, in private memory, and the back end copies 8 bytes at a time. As loads and stores it goes
// through registers, 16 bytes at a time where it is aligned for that.
//
//   memcpy(align 16 %to, align 16 %from, 16)    ->    store <4 x i32> (load %from), %to
//
// A long copy or fill, such as a private array's first value, it even makes a byte at a time.
#include "targets/cuda/passes.hpp"

using namespace llvm;

namespace spoke::compiler::cuda {
namespace {

constexpr std::uint64_t word_bytes = 4, widest = 16, most_bytes = 64;

Type *type_for(LLVMContext &context, Align piece) {
  Type *word = Type::getInt32Ty(context);
  return piece > word_bytes ? FixedVectorType::get(word, piece.value() / word_bytes) : word;
}

Align alignment_of(Value *address, MaybeAlign stated, const DataLayout &layout) {
  return std::clamp(getKnownAlignment(address, layout),
                    std::min(stated.valueOrOne(), Align(widest)), Align(widest));
}

/// Leaves to the call what is less than a piece.
void loop_over_pieces(MemIntrinsic &call, std::uint64_t bytes) {
  const DataLayout &layout = call.getDataLayout();
  auto *copy = dyn_cast<MemCpyInst>(&call);
  Align piece = alignment_of(call.getRawDest(), call.getDestAlign(), layout);
  if (copy)
    piece = std::min(piece, alignment_of(copy->getRawSource(), copy->getSourceAlign(), layout));
  if (piece < word_bytes) return;
  IRBuilder<> builder(&call);
  Type *type = type_for(call.getContext(), piece);
  const std::uint64_t pieces = bytes / piece.value();
  const auto [body, index] =
      SplitBlockAndInsertSimpleForLoop(builder.getInt64(pieces), call.getIterator());
  const auto place = [&](Value *start, Value *at) {
    return builder.CreateInBoundsGEP(type, start, at);
  };
  builder.SetInsertPoint(body);
  Value *value =
      copy ? builder.CreateAlignedLoad(type, place(copy->getRawSource(), index), piece)
           : builder.CreateBitCast(
                 builder.CreateVectorSplat(piece.value(), cast<MemSetInst>(call).getValue()), type);
  builder.CreateAlignedStore(value, place(call.getRawDest(), index), piece);

  builder.SetInsertPoint(&call);
  call.setLength(bytes % piece.value());
  call.setDest(place(call.getRawDest(), builder.getInt64(pieces)));
  call.setDestAlignment(piece);
  if (copy) {
    copy->setSource(place(copy->getRawSource(), builder.getInt64(pieces)));
    copy->setSourceAlignment(piece);
  }
  for (const unsigned end : {0, 1}) call.removeParamAttr(end, Attribute::Dereferenceable);
}

} // namespace

void widen_long_copies(Function &function) {
  for (AllocaInst *array : all<AllocaInst>(function))
    if (const auto bytes = array->getAllocationSize(function.getDataLayout());
        bytes && *bytes >= widest)
      array->setAlignment(std::max(array->getAlign(), Align(widest)));
  for (MemIntrinsic *call : all<MemIntrinsic>(function))
    if (const auto *length = dyn_cast<ConstantInt>(call->getLength());
        length && length->uge(most_bytes + 1) && !call->isVolatile() && !isa<MemMoveInst>(call))
      loop_over_pieces(*call, length->getZExtValue());
}

void align_private_accesses(Function &function) {
  const DataLayout &layout = function.getDataLayout();
  for (Instruction *access : all(function)) {
    Value *address = getLoadStorePointerOperand(access);
    if (!address) continue;
    APInt offset(layout.getIndexTypeSizeInBits(address->getType()), 0);
    if (auto *array =
            dyn_cast<AllocaInst>(address->stripAndAccumulateConstantOffsets(layout, offset, true)))
      setLoadStoreAlignment(access,
                            std::max(getLoadStoreAlignment(access),
                                     commonAlignment(array->getAlign(), offset.getZExtValue())));
  }
}

void widen_copies(Function &function) {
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
    Type *type = type_for(function.getContext(), piece);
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
