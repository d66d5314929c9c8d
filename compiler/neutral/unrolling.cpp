// Kernels are written for compilers that unroll far more than LLVM's cost models do. We unroll a
// loop of fixed length whole where that removes memory or divisions.
//
//   for (k = 0; k < 80; ++k) w[k] = ...;       ->    w stays in registers
//   for (h = 256; h; h /= 2) ... id % h ...    ->    id & 255, id & 127, ...
//
// What would grow long so, also by a pragma, is left to the targets that want it.
#include "neutral/neutral.hpp"
#include "support/deferred_unrolling.hpp"
#include "support/loops.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace spoke::compiler {
namespace {

/// Larger arrays would not fit a GPU's registers anyway.
constexpr std::uint64_t most_instructions = 4096, most_array_bytes = 512;
constexpr std::uint64_t most_on_host = 600;

bool is_small_array(const Value *base, const DataLayout &layout) {
  if (const auto *table = dyn_cast<GlobalVariable>(base))
    return table->isConstant() &&
           layout.getTypeAllocSize(table->getValueType()) <= most_array_bytes;
  const auto *variable = dyn_cast<AllocaInst>(base);
  return variable && variable->isStaticAlloca() &&
         *variable->getAllocationSize(layout) <= most_array_bytes;
}

/// In the host's packs, an access of global memory may be one for each lane.
std::uint64_t host_cost(const Instruction &instruction) {
  constexpr std::uint64_t lanes = 16;
  const Value *address = getLoadStorePointerOperand(&instruction);
  return address && isa<LoadInst>(getUnderlyingObject(address)) ? lanes : 1;
}

/// Of a loop, with its inner ones as they will be.
struct loop_size {
  std::uint64_t instructions = 0, on_host = 0;
};

class unroller {
public:
  explicit unroller(Function &function) : analyses_(function) {}

  void run() {
    for (Loop *loop : analyses_.loops) visit(*loop);
  }

private:
  unsigned rounds(const Loop &loop) { return analyses_.evolution.getSmallConstantTripCount(&loop); }

  /// Whether it is a constant once the loops of fixed length are unrolled. `seen` gets its sources.
  bool is_counted(Value *value, SmallPtrSetImpl<Instruction *> &seen) {
    constexpr unsigned most_steps = 32;
    if (isa<Constant, AllocaInst>(value)) return true;
    auto *instruction = dyn_cast<Instruction>(value);
    if (!instruction || instruction->mayReadOrWriteMemory() || isa<CallInst>(instruction))
      return false;
    if (!seen.insert(instruction).second) return true;
    const Loop *loop = analyses_.loops.getLoopFor(instruction->getParent());
    if (isa<PHINode>(instruction) &&
        !(loop && loop->getHeader() == instruction->getParent() && rounds(*loop)))
      return false;
    return seen.size() <= most_steps && all_of(instruction->operands(), [&](Value *operand) {
             return is_counted(operand, seen);
           });
  }

  bool gains(Instruction &instruction, const Loop &loop) {
    Value *input = getLoadStorePointerOperand(&instruction);
    if (instruction.isIntDivRem())
      input = instruction.getOperand(1);
    else if (instruction.getType()->isX86_FP80Ty())
      input = &instruction;
    else if (!input || !is_small_array(getUnderlyingObject(input), instruction.getDataLayout()))
      return false;
    SmallPtrSet<Instruction *, 16> sources;
    return is_counted(input, sources) &&
           any_of(loop.getHeader()->phis(), [&](PHINode &phi) { return sources.contains(&phi); });
  }

  loop_size visit(Loop &loop) {
    loop_size size;
    bool pays = false, is_illegal_as_loop = false;
    for (Loop *inner : loop) {
      const loop_size own = visit(*inner);
      size = {size.instructions + own.instructions, size.on_host + own.on_host};
    }
    for (BasicBlock *block : loop.blocks()) {
      const bool is_own = analyses_.loops.getLoopFor(block) == &loop;
      for (Instruction &each : *block) {
        if (is_own) size = {size.instructions + 1, size.on_host + host_cost(each)};
        pays = pays || gains(each, loop);
        is_illegal_as_loop |= each.getType()->isX86_FP80Ty() ||
                              (isa<CallInst>(each) && cast<CallInst>(each).isIndirectCall());
      }
    }
    const std::uint64_t count = rounds(loop);
    const loop_size unrolled{size.instructions * std::max<std::uint64_t>(count, 1),
                             size.on_host * count};
    const TransformationMode asked = hasUnrollTransformation(&loop);
    if (asked == TM_Unspecified && pays && count && unrolled.instructions <= most_instructions)
      addStringMetadataToLoop(&loop, "llvm.loop.unroll.full", 1);
    else if (asked != TM_ForcedByUser)
      return size;
    // Unrolling may make a call direct, and a long double a constant.
    if (count && (is_illegal_as_loop || unrolled.on_host <= most_on_host)) return unrolled;
    defer_unrolling(loop);
    return {unrolled.instructions, size.on_host};
  }

  loop_analyses analyses_;
};

} // namespace

void ask_for_full_unrolling(Function &function) { unroller(function).run(); }

} // namespace spoke::compiler
