// Nearly every pointer that a kernel is given starts an allocation, and so is aligned far beyond
// its type. Where that lets neighbouring accesses become one, a variant of the kernel assumes it.
//
//   load p[4 * i], align 4; load p[4 * i + 1], ...    ->    load p[4 * i], align 16; ...
#include "support/loops.hpp"
#include "targets/cuda/passes.hpp"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <spoke/gpu_abi.hpp>

#include <set>

using namespace llvm;

namespace spoke::compiler::cuda {
namespace {

/// An access that is more aligned than it says, if the pointer at `argument` is aligned.
struct gain {
  Instruction *access;
  std::uint64_t argument;
  Align alignment;
};

std::optional<std::uint64_t> argument_holding(const SCEV *pointer) {
  const auto *base = dyn_cast<SCEVUnknown>(pointer);
  return base ? offset_in_arguments(base->getValue()->stripPointerCasts()) : std::nullopt;
}

/// Only those that have a neighbour of their own kind just behind them.
std::vector<gain> find_gains(Function &entry) {
  loop_analyses analyses(entry);
  ScalarEvolution &evolution = analyses.evolution;
  std::vector<gain> gains;
  for (BasicBlock &block : entry) {
    SmallVector<std::pair<Instruction *, const SCEV *>> accesses;
    DenseSet<std::pair<unsigned, const SCEV *>> touched;
    for (Instruction &each : block)
      if (Value *address = getLoadStorePointerOperand(&each);
          is_plain_access(each) && address->getType()->getPointerAddressSpace() <= global_space)
        touched.insert(
            {each.getOpcode(), accesses.emplace_back(&each, evolution.getSCEV(address)).second});
    for (const auto &[access, address] : accesses) {
      const std::uint64_t bytes = entry.getDataLayout().getTypeStoreSize(getLoadStoreType(access));
      const SCEV *offset = evolution.removePointerBase(address);
      const SCEV *next =
          evolution.getAddExpr(address, evolution.getConstant(offset->getType(), bytes));
      const Align alignment(
          1U << std::min(evolution.getMinTrailingZeros(offset), Log2_32(gpu_abi::alignment)));
      if (alignment <= getLoadStoreAlignment(access) || alignment <= bytes ||
          !touched.contains({access->getOpcode(), next}))
        continue;
      if (const auto argument = argument_holding(evolution.getPointerBase(address)))
        gains.push_back({access, *argument, alignment});
    }
  }
  return gains;
}

} // namespace

void assume_aligned_pointers(unit &code) {
  Function &plain = *code.ir.getFunction(code.facts().symbol);
  if (const std::string name = code.facts().symbol + "_usual"; !code.ir.getFunction(name)) {
    if (find_gains(plain).empty()) return;
    copy_of(plain)->setName(name);
    code.variants += " usual";
  }
  std::set<std::uint64_t> arguments;
  for (Function &entry : code.ir) {
    if (entry.getCallingConv() != CallingConv::PTX_Kernel || &entry == &plain) continue;
    for (const gain &each : find_gains(entry)) {
      setLoadStoreAlignment(each.access, each.alignment);
      arguments.insert(each.argument);
    }
  }
  for (const std::uint64_t offset : arguments)
    code.variants += " aligned@" + std::to_string(offset);
}

} // namespace spoke::compiler::cuda
