// Kernels are written for compilers that unroll far more than LLVM's cost models do. We unroll a
// loop of fixed length whole where that removes memory or divisions.
//
//   for (k = 0; k < 80; ++k) w[k] = ...;       ->    w stays in registers
//   for (h = 256; h; h /= 2) ... id % h ...    ->    id & 255, id & 127, ...
#include "neutral/neutral.hpp"
#include "support/loops.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace spoke::compiler {
namespace {

/// Larger arrays would not fit a GPU's registers anyway.
constexpr std::uint64_t most_instructions = 4096, most_array_bytes = 512;

bool is_small_array(const Value *base, const DataLayout &layout) {
  if (const auto *table = dyn_cast<GlobalVariable>(base))
    return table->isConstant() &&
           layout.getTypeAllocSize(table->getValueType()) <= most_array_bytes;
  const auto *variable = dyn_cast<AllocaInst>(base);
  return variable && variable->isStaticAlloca() &&
         *variable->getAllocationSize(layout) <= most_array_bytes;
}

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
    else if (!input || !is_small_array(getUnderlyingObject(input), instruction.getDataLayout()))
      return false;
    SmallPtrSet<Instruction *, 16> sources;
    return is_counted(input, sources) &&
           any_of(loop.getHeader()->phis(), [&](PHINode &phi) { return sources.contains(&phi); });
  }

  /// Gives the instructions that the loop will have.
  std::uint64_t visit(Loop &loop) {
    std::uint64_t size = 0;
    bool pays = false;
    for (Loop *inner : loop) size += visit(*inner);
    for (BasicBlock *block : loop.blocks()) {
      if (analyses_.loops.getLoopFor(block) == &loop) size += block->size();
      pays = pays || any_of(*block, [&](Instruction &each) { return gains(each, loop); });
    }
    const std::uint64_t unrolled = size * rounds(loop);
    if (!pays || unrolled == 0 || unrolled > most_instructions ||
        hasUnrollTransformation(&loop) != TM_Unspecified)
      return size;
    addStringMetadataToLoop(&loop, "llvm.loop.unroll.full", 1);
    return unrolled;
  }

  loop_analyses analyses_;
};

} // namespace

void ask_for_full_unrolling(Function &function) { unroller(function).run(); }

} // namespace spoke::compiler
