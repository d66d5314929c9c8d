// Loads, stores and atomics for a pack.
//
//   a[i]  ->  one masked load        a[3 * i]  ->  a wider one, and a shuffle
//   a[k]  ->  one scalar load        a[b[i]]   ->  a gather
#include "host/widener.hpp"

#include <llvm/Analysis/VectorUtils.h>

using namespace llvm;

namespace spoke::compiler::host {
namespace {

/// Type-based aliasing holds for a pack as it does for each of its lanes.
Instruction *keep_aliasing(Instruction *made, const Instruction &access) {
  made->copyMetadata(access, {LLVMContext::MD_tbaa});
  return made;
}

} // namespace

bool widener::is_dense(Type *type) const {
  const DataLayout &layout = scalar_.getDataLayout();
  return (type->isIntOrPtrTy() || type->isFloatingPointTy()) &&
         layout.getTypeSizeInBits(type) == layout.getTypeAllocSizeInBits(type);
}

bool widener::is_plain_access(Instruction &access) const {
  return !access.isAtomic() && !access.isVolatile() && is_dense(getLoadStoreType(&access));
}

/// The distance between the lanes' elements, when it is a small whole number of them.
std::optional<unsigned> widener::spacing(Instruction &access) const {
  constexpr std::int64_t widest = 4;
  const shape form = shapes_.of(getLoadStorePointerOperand(&access));
  const std::int64_t bytes = access.getDataLayout().getTypeAllocSize(getLoadStoreType(&access));
  if (form.kind == shape::varying || form.stride < 0 || form.stride % bytes != 0 ||
      form.stride > widest * bytes)
    return std::nullopt;
  return form.stride / bytes;
}

/// Puts zeros between the elements.
Value *widener::space_out(Value *vector, unsigned spacing) {
  if (spacing == 1) return vector;
  SmallVector<int> sources(lanes_ * spacing, lanes_);
  for (unsigned lane = 0; lane < lanes_; ++lane) sources[lane * spacing] = lane;
  return builder_.CreateShuffleVector(vector, Constant::getNullValue(vector->getType()), sources);
}

Value *widener::load(LoadInst &access) {
  Value *address = access.getPointerOperand();
  const auto gather = [&] {
    return keep_aliasing(builder_.CreateMaskedGather(wide_type(access.getType()), vector(address),
                                                     access.getAlign(), mask_),
                         access);
  };
  const std::optional<unsigned> step = spacing(access);
  if (!step) return gather();
  const auto read_block = [&]() -> Value * {
    if (*step == 0) return splat(copy(access, [&](Value *operand) { return first(operand); }));
    // The first lane may be off, and its address is then as aligned as the others' are.
    Value *block =
        keep_aliasing(builder_.CreateMaskedLoad(
                          FixedVectorType::get(access.getType(), lanes_ * *step), first(address),
                          commonAlignment(access.getAlign(), shapes_.of(address).stride),
                          space_out(mask_, *step)),
                      access);
    return builder_.CreateShuffleVector(block, createStrideMask(0, *step, lanes_));
  };
  return choose(is_linear(address), read_block, gather);
}

Value *widener::store(StoreInst &access) {
  Value *address = access.getPointerOperand(), *values = vector(access.getValueOperand());
  const auto scatter = [&]() -> Value * {
    keep_aliasing(builder_.CreateMaskedScatter(values, vector(address), access.getAlign(), mask_),
                  access);
    return nullptr;
  };
  const std::optional<unsigned> step = spacing(access);
  if (!step) return scatter();
  const auto write_block = [&]() -> Value * {
    if (*step == 0) {
      // The lanes race, so any of them may win.
      Value *lane =
          builder_.CreateBinaryIntrinsic(Intrinsic::cttz, mask_bits(mask_), builder_.getTrue());
      builder_.CreateAlignedStore(builder_.CreateExtractElement(values, lane), first(address),
                                  access.getAlign());
      return nullptr;
    }
    Value *spaced = space_out(values, *step);
    keep_aliasing(
        builder_.CreateMaskedStore(spaced, first(address),
                                   commonAlignment(access.getAlign(), shapes_.of(address).stride),
                                   space_out(mask_, *step)),
        access);
    return nullptr;
  };
  return choose(is_linear(address), write_block, scatter);
}

/// Lanes that add to one counter, and do not ask what it was, add their sum once.
Value *widener::update(AtomicRMWInst &access) {
  const bool is_real = access.getOperation() == AtomicRMWInst::FAdd;
  if ((!is_real && access.getOperation() != AtomicRMWInst::Add) || !access.use_empty() ||
      access.getType()->isVectorTy() || !shapes_.of(access.getPointerOperand()).is_uniform())
    return lane_by_lane(access);
  Value *zero = is_real ? ConstantFP::getNegativeZero(access.getType())
                        : Constant::getNullValue(access.getType());
  Value *values = vector(access.getValOperand());
  values = blend(mask_, values, splat(zero));
  CallInst *sum =
      is_real ? builder_.CreateFAddReduce(zero, values) : builder_.CreateAddReduce(values);
  if (is_real) sum->setHasAllowReassoc(true);
  return builder_.CreateAtomicRMW(access.getOperation(), first(access.getPointerOperand()), sum,
                                  access.getAlign(), access.getOrdering(), access.getSyncScopeID());
}

} // namespace spoke::compiler::host
