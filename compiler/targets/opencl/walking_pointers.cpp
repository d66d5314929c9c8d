// Intel's CPU runtime does not see that pointers which start side by side stay so while a loop
// moves them, and gathers. It does see that of one start plus an offset which all work-items share.
//
//   for (p = a + id; ...; p += pitch) *p    ->    for (k = 0; ...; k += pitch) *(a + id + k)
#include "targets/opencl/passes.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/PatternMatch.h>

#include <map>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace spoke::compiler::opencl {
namespace {

/// Null unless it adds 64 bits to an address.
Value *moved_by(Value *address) {
  Value *from = nullptr, *bytes = nullptr;
  return match(address, m_PtrAdd(m_Value(from), m_Value(bytes))) &&
                 bytes->getType()->isIntegerTy(64)
             ? from
             : nullptr;
}

bool comes_from_choice(Value *address) {
  while (Value *from = moved_by(address)) address = from;
  return isa<PHINode>(address);
}

/// The choices and moves of which a pointer is made, and the one address where they all start.
struct walk {
  SmallSetVector<Instruction *, 8> steps;
  Value *start = nullptr;
};

std::optional<walk> walk_to(PHINode &pointer) {
  constexpr std::size_t most_steps = 64;
  walk found;
  for (SmallVector<Value *> open{&pointer}; !open.empty();) {
    Value *next = open.pop_back_val();
    if (!comes_from_choice(next)) {
      if (found.start && found.start != next) return std::nullopt;
      found.start = next;
    } else if (found.steps.insert(cast<Instruction>(next))) {
      if (found.steps.size() > most_steps) return std::nullopt;
      if (auto *choice = dyn_cast<PHINode>(next))
        append_range(open, choice->incoming_values());
      else
        open.push_back(moved_by(next));
    }
  }
  return found;
}

class offset_writer {
public:
  explicit offset_writer(Value *start) : start_(start), builder_(start->getContext()) {
    offsets_[start] = builder_.getInt64(0);
  }

  Value *offset_of(Value *address) {
    if (Value *known = offsets_.lookup(address)) return known;
    if (auto *choice = dyn_cast<PHINode>(address)) {
      builder_.SetInsertPoint(choice);
      PHINode *offset = builder_.CreatePHI(builder_.getInt64Ty(), choice->getNumIncomingValues());
      offsets_[choice] = offset;
      for (const auto &[value, block] : zip(choice->incoming_values(), choice->blocks()))
        offset->addIncoming(offset_of(value), block);
      return offset;
    }
    auto *move = cast<Instruction>(address);
    Value *before = offset_of(moved_by(move));
    // A loop's choice has asked for it meanwhile.
    if (Value *known = offsets_.lookup(address)) return known;
    builder_.SetInsertPoint(move);
    return offsets_[move] = builder_.CreateAdd(before, move->getOperand(1));
  }

  Value *address_for(Instruction &step) {
    Value *offset = offset_of(&step);
    builder_.SetInsertPoint(*step.getInsertionPointAfterDef());
    return builder_.CreatePtrAdd(start_, offset);
  }

private:
  Value *const start_;
  IRBuilder<> builder_;
  DenseMap<Value *, Value *> offsets_;
};

} // namespace

void count_walking_pointers(Function &kernel) {
  const SmallPtrSet<const Value *, 32> stepping = find_stepping(kernel, false);
  std::map<Value *, offset_writer> writers;
  MapVector<Instruction *, Value *> addresses;
  for (PHINode *pointer : all<PHINode>(kernel)) {
    if (!pointer->getType()->isPointerTy() || addresses.contains(pointer) ||
        pointer->getType()->getPointerAddressSpace() == private_space)
      continue;
    const std::optional<walk> found = walk_to(*pointer);
    if (!found || !stepping.contains(found->start)) continue;
    offset_writer &writer = writers.try_emplace(found->start, found->start).first->second;
    for (Instruction *step : found->steps)
      if (!addresses.contains(step)) addresses[step] = writer.address_for(*step);
  }
  for (const auto &[step, address] : addresses) step->replaceAllUsesWith(address);
  for (const auto &[step, address] : addresses) step->eraseFromParent();
}

} // namespace spoke::compiler::opencl
