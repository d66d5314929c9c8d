// Loads and stores for a pack.
//
//   a[i]  ->  one masked load        a[i].x, a[i].y  ->  one wider load, and shuffles
//   a[k]  ->  one scalar load        a[i * n]  ->  a strided load        a[b[i]]  ->  a gather
//   a[min(i, n)], a[i ^ k]  ->  one masked load when the indices turn out to be neighbours
#include "targets/host/widener.hpp"

#include "targets/host/passes.hpp"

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

/// Whether it is linear unless an index outgrows its type. A quotient's steps may well be short.
bool seldom_strays(const Value *address, const shapes &shapes) {
  SmallSetVector<const Value *, 16> sources;
  sources.insert(address);
  for (std::size_t next = 0; next < sources.size(); ++next) {
    const auto *step = dyn_cast<Instruction>(sources[next]);
    if (!step || shapes.of(step).kind <= shape::linear) continue;
    if (shapes::may_wrap(*step) && !step->isCast() &&
        (step->isIntDivRem() || shapes.of(step).stride == 0))
      return false;
    sources.insert_range(step->operand_values());
  }
  return true;
}

Instruction *mark_if(bool is_seldom, Instruction *access) {
  if (is_seldom) access->setMetadata(seldom_access, MDNode::get(access->getContext(), {}));
  return access;
}

/// The first lane may be off, so its address is only as aligned as an element.
Align block_alignment(Instruction &access) {
  return commonAlignment(getLoadStoreAlignment(&access), bytes_of(access));
}

Align stream_alignment(const Instruction &store, unsigned lanes) {
  return Align(std::min(line_bytes, bytes_of(store) * lanes));
}

/// A type as which all the members can be moved.
Type *carrier_of(const access_group &group) {
  Type *type = getLoadStoreType(group.leader);
  const auto is_alike = [&](Instruction *each) { return !each || getLoadStoreType(each) == type; };
  return all_of(group.members, is_alike)
             ? type
             : Type::getIntNTy(type->getContext(), 8 * bytes_of(*group.leader));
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

/// Clamped, wrapped and permuted indices have no shape, yet are mostly neighbours, and asking costs
/// far less than a gather.
std::optional<widener::block> widener::guess_block(Instruction &access) {
  const std::uint64_t bytes = bytes_of(access);
  SmallVector<Instruction *> steps;
  auto *index = dyn_cast<Instruction>(getLoadStorePointerOperand(&access));
  while (Value *inner = moving_operand(*index, shapes_, bytes))
    steps.push_back(std::exchange(index, cast<Instruction>(inner)));
  if (isa<SExtInst, ZExtInst>(index) && index->getOperand(0)->getType()->isIntegerTy(32))
    steps.push_back(std::exchange(index, cast<Instruction>(index->getOperand(0))));
  if (!index->getType()->isIntegerTy() || isa<LoadInst, CastInst>(index)) return std::nullopt;

  // The first lane may be off. Its index is then arbitrary, and the others rarely follow it.
  Value *indices = builder_.CreateFreeze(vector(index));
  Value *place = builder_.CreateExtractElement(indices, std::uint64_t{0});
  Value *strays = mask_bits(builder_.CreateICmpNE(indices, spread(place, 1)));
  Value *is_block = builder_.CreateIsNull(builder_.CreateAnd(strays, mask_bits(mask_)));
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
  return block{place, is_block, builder_.getInt64(bytes), true};
}

std::optional<widener::block> widener::find_block(Instruction &access) {
  Value *address = getLoadStorePointerOperand(&access);
  if (shapes_.of(address).kind == shape::varying && !shapes_.is_strided(address))
    return guess_block(access);
  return block{first(address), is_linear(address), stride(address)};
}

/// Whether the access needs a gather or scatter only seldom.
bool widener::is_seldom(Instruction &access, const std::optional<block> &found) const {
  return found && !found->is_guess && seldom_strays(getLoadStorePointerOperand(&access), shapes_);
}

Value *widener::read_block(LoadInst &access, Value *start, Value *step) {
  Type *const type = wide_type(access.getType());
  if (step == builder_.getInt64(0)) return splat(copy(access, [&](Value *) { return start; }));
  if (step != builder_.getInt64(bytes_of(access)))
    return keep_aliasing(builder_.CreateIntrinsic(type, Intrinsic::experimental_vp_strided_load,
                                                  {start, step, mask_, builder_.getInt32(lanes_)}),
                         access);
  if (has_thread_to_itself(access))
    return keep_aliasing(builder_.CreateAlignedLoad(type, start, block_alignment(access)), access);
  fetch_ahead(access, start, lanes_ * bytes_of(access));
  return keep_aliasing(builder_.CreateMaskedLoad(type, start, block_alignment(access), mask_),
                       access);
}

Value *widener::read(LoadInst &access, const std::optional<block> &found,
                     function_ref<Value *()> addresses) {
  const auto gather = [&] {
    Instruction *made = builder_.CreateMaskedGather(wide_type(access.getType()), addresses(),
                                                    access.getAlign(), mask_);
    return keep_aliasing(mark_if(is_seldom(access, found), made), access);
  };
  if (!found) return gather();
  return choose(
      found->holds, [&] { return read_block(access, found->start, found->stride); }, gather);
}

/// All that lies between the first lane's members and the last one's can be read.
widener::values widener::read_structures(const access_group &group, Value *start) {
  auto &lowest = *cast<LoadInst>(group.members.front());
  const unsigned spacing = group.members.size(), half = spacing * lanes_ / 2;
  const unsigned unread = find_if(reverse(group.members), std::identity()) - group.members.rbegin();
  const auto read_from = [&](unsigned element) {
    return builder_.CreateAlignedLoad(
        FixedVectorType::get(carrier_of(group), half),
        builder_.CreatePtrAdd(start, builder_.getInt64(element * bytes_of(lowest))),
        block_alignment(lowest));
  };
  fetch_ahead(lowest, start, bytes_of(lowest) * spacing * lanes_);
  Value *const low = read_from(0), *const high = read_from(half - unread);
  values results;
  for (const auto &[index, member] : enumerate(group.members)) {
    if (!member) continue;
    SmallVector<int, 16> sources = createStrideMask(index, spacing, lanes_);
    for (int &source : drop_begin(sources, lanes_ / 2)) source += static_cast<int>(unread);
    results.push_back(builder_.CreateBitOrPointerCast(
        builder_.CreateShuffleVector(low, high, sources), wide_type(member->getType())));
  }
  return results;
}

Value *widener::load(LoadInst &access) {
  Value *const address = access.getPointerOperand();
  const auto grouped = groups_.find(&access);
  if (grouped == groups_.end())
    return read(access, find_block(access), [&] { return vector(address); });
  const access_group &group = grouped->second;
  if (group.leader != &access) return forms_.at(&access).vector;

  // The other members' addresses may not have been worked out yet.
  const std::int64_t own = find(group.members, &access) - group.members.begin();
  const auto move_to = [&](Value *from, std::int64_t member) {
    return builder_.CreatePtrAdd(from, builder_.getInt64((member - own) * bytes_of(access)));
  };
  const block found = *find_block(access);
  const auto one_by_one = [&] {
    values results;
    for (const auto &[index, member] : enumerate(group.members))
      if (member)
        results.push_back(read(*cast<LoadInst>(member),
                               block{move_to(found.start, index), found.holds, found.stride},
                               [&] { return move_to(vector(address), index); }));
    return results;
  };
  const values results = choose_all(
      has_thread_to_itself(access) ? found.holds : both(found.holds, is_full()),
      [&] { return read_structures(group, move_to(found.start, 0)); }, one_by_one, odds::lower);
  for (const auto &[member, result] :
       zip(make_filter_range(group.members, std::identity()), results))
    forms_[member].vector = result;
  return forms_.at(&access).vector;
}

void widener::write_block(StoreInst &access, Value *values, const block &found) {
  const Align alignment = block_alignment(access);
  const auto masked = [&]() -> Value * {
    keep_aliasing(builder_.CreateMaskedStore(values, found.start, alignment, mask_), access);
    return nullptr;
  };
  if (found.stride == builder_.getInt64(0)) {
    // The lanes race, so any of them may win.
    Value *lane =
        builder_.CreateBinaryIntrinsic(Intrinsic::cttz, mask_bits(mask_), builder_.getTrue());
    builder_.CreateAlignedStore(builder_.CreateExtractElement(values, lane), found.start,
                                access.getAlign());
  } else if (found.stride != builder_.getInt64(bytes_of(access))) {
    keep_aliasing(builder_.CreateIntrinsic(
                      builder_.getVoidTy(), Intrinsic::experimental_vp_strided_store,
                      {values, found.start, found.stride, mask_, builder_.getInt32(lanes_)}),
                  access);
  } else if (has_thread_to_itself(access)) {
    write_over(access, values, found.start);
  } else if (may_stream(access)) {
    choose(
        is_streaming(access, found.start), [&] { return stream(access, values, found.start); },
        masked, odds::lower);
  } else {
    fetch_ahead(access, found.start, lanes_ * bytes_of(access));
    masked();
  }
}

/// Masked stores are slow on many processors, and nobody can see that the other lanes' are written.
void widener::write_over(StoreInst &access, Value *values, Value *start) {
  const Align alignment = block_alignment(access);
  // Without the freeze, code generation would make a masked store of this again.
  Value *before =
      builder_.CreateFreeze(builder_.CreateAlignedLoad(values->getType(), start, alignment));
  // It has no type for aliasing, since those lanes may lie over anything.
  builder_.CreateAlignedStore(builder_.CreateSelect(mask_, values, before), start, alignment);
}

/// Two packs may share a line only if both will write it in the same way.
bool widener::may_stream(StoreInst &access) {
  return streams_.stores.contains(&access) &&
         (bytes_of(access) * lanes_ >= line_bytes || mask_ == masks_[&scalar_.getEntryBlock()]);
}

Value *widener::is_streaming(StoreInst &access, Value *start) {
  Value *is_large = call_intrinsic(builder_, intrinsic::outgrows_cache, builder_.getInt1Ty(),
                                   builder_.getInt64(streams_.item_bytes));
  // This leaves one test within the loops, since no address is 0.
  Value *must_be_clear = builder_.CreateSelect(
      is_large, builder_.getInt64(stream_alignment(access, lanes_).value() - 1),
      builder_.getInt64(-1));
  Value *address = builder_.CreatePtrToInt(start, builder_.getInt64Ty());
  return both(is_full(), builder_.CreateIsNull(builder_.CreateAnd(address, must_be_clear)));
}

/// LLVM merges two stores that differ only in this hint, and drops it, unless one is volatile.
Value *widener::stream(StoreInst &access, Value *values, Value *start) {
  StoreInst *made =
      builder_.CreateAlignedStore(values, start, stream_alignment(access, lanes_), true);
  made->setMetadata(
      LLVMContext::MD_nontemporal,
      MDNode::get(access.getContext(), ConstantAsMetadata::get(builder_.getInt32(1))));
  keep_aliasing(made, access);
  return nullptr;
}

void widener::write(StoreInst &access) {
  Value *values = vector(access.getValueOperand());
  const std::optional<block> found = find_block(access);
  const auto scatter = [&]() -> Value * {
    Instruction *made = builder_.CreateMaskedScatter(values, vector(access.getPointerOperand()),
                                                     access.getAlign(), mask_);
    keep_aliasing(mark_if(is_seldom(access, found), made), access);
    return nullptr;
  };
  if (found)
    choose(
        found->holds, [&]() -> Value * { return write_block(access, values, *found), nullptr; },
        scatter);
  else
    scatter();
}

void widener::store(StoreInst &access) {
  const auto grouped = groups_.find(&access);
  if (grouped == groups_.end()) return write(access);
  const access_group &group = grouped->second;
  if (group.leader != &access) return;

  auto &lowest = *cast<StoreInst>(group.members.front());
  const block found = *find_block(lowest);
  const auto together = [&]() -> Value * {
    values members;
    for (Instruction *member : group.members)
      members.push_back(builder_.CreateBitOrPointerCast(vector(member->getOperand(0)),
                                                        wide_type(carrier_of(group))));
    builder_.CreateAlignedStore(
        builder_.CreateShuffleVector(concatenateVectors(builder_, members),
                                     createInterleaveMask(lanes_, members.size())),
        found.start, block_alignment(lowest));
    return nullptr;
  };
  const auto one_by_one = [&]() -> Value * {
    for (Instruction *member : group.members) write(*cast<StoreInst>(member));
    return nullptr;
  };
  choose(both(found.holds, is_full()), together, one_by_one, odds::lower);
}

} // namespace spoke::compiler::host
