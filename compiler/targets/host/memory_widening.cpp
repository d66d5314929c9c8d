// Loads, stores and atomics for a pack.
//
//   a[i]  ->  one masked load        a[3 * i]  ->  a wider one, and a shuffle
//   a[k]  ->  one scalar load        a[b[i]]   ->  a gather
//   a[min(i, n)], a[i ^ k]  ->  one masked load when the indices turn out to be neighbours
#include "targets/host/widener.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>

using namespace llvm;

namespace spoke::compiler::host {
namespace {

/// Type-based aliasing holds for a pack as it does for each of its lanes.
Instruction *keep_aliasing(Instruction *made, const Instruction &access) {
  made->copyMetadata(access, {LLVMContext::MD_tbaa});
  return made;
}

/// The first lane may be off, so its address is only as aligned as an element.
Align block_alignment(Instruction &access) {
  return commonAlignment(getLoadStoreAlignment(&access),
                         access.getDataLayout().getTypeAllocSize(getLoadStoreType(&access)));
}

/// The one operand of an address computation that differs between lanes, if a step of it is a step
/// of the result. For an index, a step is `element_bytes`.
Value *moving_operand(const Instruction &step, const shapes &shapes, std::uint64_t element_bytes) {
  const auto moves = [&](const Value *value) { return !shapes.of(value).is_uniform(); };
  if (count_if(step.operands(), moves) != 1) return nullptr;
  const Use &moving = *find_if(step.operands(), moves);
  const auto *address = dyn_cast<GetElementPtrInst>(&step);
  if (!address) return step.getOpcode() == Instruction::Add ? moving.get() : nullptr;
  if (moving.getOperandNo() == 0) return moving;
  const auto level = std::next(gep_type_begin(address), moving.getOperandNo() - 1);
  return moving->getType()->isIntegerTy(64) &&
                 level.getSequentialElementStride(step.getDataLayout()) == element_bytes
             ? moving.get()
             : nullptr;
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
  const shape form = shapes_.of(getLoadStorePointerOperand(&access));
  const std::int64_t bytes = access.getDataLayout().getTypeAllocSize(getLoadStoreType(&access));
  if (form.kind == shape::varying || form.stride < 0 || form.stride % bytes != 0 ||
      form.stride > widest_spacing * bytes)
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

/// Clamped, wrapped and permuted indices have no shape, yet are mostly neighbours, and asking costs
/// far less than a gather.
std::optional<widener::block> widener::guess_block(Instruction &access) {
  const std::uint64_t bytes = access.getDataLayout().getTypeAllocSize(getLoadStoreType(&access));
  SmallVector<Instruction *> steps;
  auto *index = dyn_cast<Instruction>(getLoadStorePointerOperand(&access));
  if (shapes_.of(index).kind != shape::varying) return std::nullopt;
  while (Value *inner = moving_operand(*index, shapes_, bytes))
    steps.push_back(std::exchange(index, cast<Instruction>(inner)));
  if (isa<SExtInst, ZExtInst>(index) && index->getOperand(0)->getType()->isIntegerTy(32))
    steps.push_back(std::exchange(index, cast<Instruction>(index->getOperand(0))));
  if (!index->getType()->isIntegerTy() || isa<LoadInst, CastInst>(index)) return std::nullopt;

  // The first lane may be off. Its index is then arbitrary, and the others rarely follow it.
  Value *indices = builder_.CreateFreeze(vector(index));
  Value *place = builder_.CreateExtractElement(indices, std::uint64_t{0});
  Value *strays = builder_.CreateAnd(mask_, builder_.CreateICmpNE(indices, spread(place, 1)));
  Value *is_block = builder_.CreateIsNull(mask_bits(strays));
  if (index->getType()->isIntegerTy(32)) // it must not wrap before it is extended
    is_block = builder_.CreateAnd(
        is_block, builder_.CreateICmpULE(place, builder_.getInt32(INT32_MAX - lanes_)));
  for (Instruction *step : reverse(steps)) {
    Instruction *made =
        copy(*step, [&](Value *operand) { return operand == index ? place : first(operand); });
    made->dropPoisonGeneratingFlags();
    index = step;
    place = made;
  }
  return block{place, is_block, 1};
}

std::optional<widener::block> widener::find_block(Instruction &access) {
  Value *address = getLoadStorePointerOperand(&access);
  const std::optional<unsigned> step = spacing(access);
  if (!step) return guess_block(access);
  return block{first(address), is_linear(address), *step};
}

/// A loop often strides too far for the processor's prefetcher, and the packs that follow will want
/// what lies just beyond each of this one's blocks.
void widener::fetch_ahead(LoadInst &access, Value *start) {
  constexpr std::uint64_t distance = 128;
  const Value *base = getUnderlyingObject(access.getPointerOperand());
  if (isa<AllocaInst>(base) || is_call_of(base, intrinsic::local_memory)) return;
  Value *const reading = builder_.getInt32(0), *const all_levels = builder_.getInt32(3),
               *const data = builder_.getInt32(1);
  builder_.CreateIntrinsic(
      Intrinsic::prefetch, {start->getType()},
      {builder_.CreatePtrAdd(start, builder_.getInt64(distance)), reading, all_levels, data});
}

Value *widener::load(LoadInst &access) {
  Value *address = access.getPointerOperand();
  const auto gather = [&] {
    return keep_aliasing(builder_.CreateMaskedGather(wide_type(access.getType()), vector(address),
                                                     access.getAlign(), mask_),
                         access);
  };
  const std::optional<block> found = find_block(access);
  if (!found) return gather();
  const auto read_block = [&]() -> Value * {
    const unsigned step = found->spacing;
    if (step == 0) return splat(copy(access, [&](Value *operand) { return first(operand); }));
    if (in_loop_) fetch_ahead(access, found->start);
    Value *spaced = keep_aliasing(
        builder_.CreateMaskedLoad(FixedVectorType::get(access.getType(), lanes_ * step),
                                  found->start, block_alignment(access), space_out(mask_, step)),
        access);
    return builder_.CreateShuffleVector(spaced, createStrideMask(0, step, lanes_));
  };
  return choose(found->holds, read_block, gather);
}

Value *widener::store(StoreInst &access) {
  Value *address = access.getPointerOperand(), *values = vector(access.getValueOperand());
  const auto scatter = [&]() -> Value * {
    keep_aliasing(builder_.CreateMaskedScatter(values, vector(address), access.getAlign(), mask_),
                  access);
    return nullptr;
  };
  const std::optional<block> found = find_block(access);
  if (!found) return scatter();
  const auto write_block = [&]() -> Value * {
    if (found->spacing == 0) {
      // The lanes race, so any of them may win.
      Value *lane =
          builder_.CreateBinaryIntrinsic(Intrinsic::cttz, mask_bits(mask_), builder_.getTrue());
      builder_.CreateAlignedStore(builder_.CreateExtractElement(values, lane), found->start,
                                  access.getAlign());
      return nullptr;
    }
    Value *spaced = space_out(values, found->spacing);
    keep_aliasing(builder_.CreateMaskedStore(spaced, found->start, block_alignment(access),
                                             space_out(mask_, found->spacing)),
                  access);
    return nullptr;
  };
  return choose(found->holds, write_block, scatter);
}

/// Lanes that add to one counter, and do not ask what it was, change it once.
Value *widener::update(AtomicRMWInst &access) {
  const bool is_real = access.getOperation() == AtomicRMWInst::FAdd;
  if ((!is_real && access.getOperation() != AtomicRMWInst::Add) || !access.use_empty() ||
      access.getType()->isVectorTy() || !shapes_.of(access.getPointerOperand()).is_uniform())
    return lane_by_lane(access);
  Value *zero = is_real ? ConstantFP::getNegativeZero(access.getType())
                        : Constant::getNullValue(access.getType());
  Value *values = vector(access.getValOperand());
  values = blend(mask_, values, splat(zero));
  Value *address = first(access.getPointerOperand());
  if (!is_real)
    return builder_.CreateAtomicRMW(AtomicRMWInst::Add, address, builder_.CreateAddReduce(values),
                                    access.getAlign(), access.getOrdering(),
                                    access.getSyncScopeID());

  // Each addition rounds, so the lanes' values go to the counter's own, in their order.
  Type *word = builder_.getIntNTy(access.getType()->getPrimitiveSizeInBits());
  LoadInst *start = builder_.CreateAlignedLoad(word, address, access.getAlign());
  start->setAtomic(AtomicOrdering::Monotonic, access.getSyncScopeID());
  BasicBlock *loop = BasicBlock::Create(builder_.getContext(), "", &wide_);
  BasicBlock *after = BasicBlock::Create(builder_.getContext(), "", &wide_);
  builder_.CreateBr(loop);
  builder_.SetInsertPoint(loop);
  PHINode *guess = builder_.CreatePHI(word, 2);
  Value *sum = builder_.CreateFAddReduce(builder_.CreateBitCast(guess, access.getType()), values);
  Value *swap = builder_.CreateAtomicCmpXchg(address, guess, builder_.CreateBitCast(sum, word),
                                             access.getAlign(), access.getOrdering(),
                                             AtomicOrdering::Monotonic, access.getSyncScopeID());
  guess->addIncoming(start, start->getParent());
  guess->addIncoming(builder_.CreateExtractValue(swap, 0), loop);
  builder_.CreateCondBr(builder_.CreateExtractValue(swap, 1), after, loop);
  builder_.SetInsertPoint(after);
  return nullptr;
}

} // namespace spoke::compiler::host
