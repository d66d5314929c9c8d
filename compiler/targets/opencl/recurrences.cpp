// Intel's CPU runtime vectorises a loop too widely when it knows that a round touches what another
// round stores, a few rounds apart. Where it does not know the distance, it tests that at run time,
// and rightly. So such a store's address gains a zero that the driver cannot know.
//
//   for (...) a[k + 2] = a[k];    ->    for (...) a[k + 2 + zero] = a[k];
#include "support/loops.hpp"
#include "targets/opencl/passes.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ScalarEvolutionPatternMatch.h>

#include <map>

using namespace llvm;
using namespace llvm::SCEVPatternMatch;

namespace spoke::compiler::opencl {
namespace {

/// Accesses whose addresses differ by constants, by their offsets from the first.
struct family {
  const SCEV *first;
  std::multimap<std::int64_t, Instruction *> members = {};
};

void add_to_family(SmallVectorImpl<family> &families, Instruction &access, const SCEV *address,
                   ScalarEvolution &evolution) {
  for (family &each : families)
    if (const std::optional<APInt> offset =
            evolution.computeConstantDifference(address, each.first)) {
      each.members.emplace(offset->getSExtValue(), &access);
      return;
    }
  families.push_back({address, {{0, &access}}});
}

/// In bytes. Where we do not know it, the driver may, so this guesses one element.
std::int64_t step_of(const family &accesses, const StoreInst &store) {
  const APInt *step = nullptr;
  if (match(accesses.first, m_scev_AffineAddRec(m_SCEV(), m_scev_APInt(step))))
    return step->abs().getLimitedValue(INT32_MAX);
  return store.getDataLayout().getTypeStoreSize(store.getAccessType());
}

/// The driver is right about neighbouring rounds, and no vector has over 64 elements.
bool meets_other_round(const family &accesses, std::int64_t offset, std::int64_t step) {
  const auto has_any = [&](std::int64_t from, std::int64_t to) {
    return accesses.members.lower_bound(from) != accesses.members.upper_bound(to);
  };
  return has_any(offset - 64 * step, offset - 2 * step) ||
         has_any(offset + 2 * step, offset + 64 * step);
}

SmallVector<StoreInst *> find_recurrences(Function &kernel) {
  loop_analyses known(kernel);
  MapVector<std::pair<const Loop *, const SCEV *>, SmallVector<family, 1>> by_loop_and_base;
  for (Instruction &access : instructions(kernel)) {
    const Loop *loop = known.loops.getLoopFor(access.getParent());
    Value *pointer = getLoadStorePointerOperand(&access);
    if (!loop || !pointer) continue;
    if (const SCEV *address = known.evolution.getSCEV(pointer);
        !known.evolution.isLoopInvariant(address, loop))
      add_to_family(by_loop_and_base[{loop, known.evolution.getPointerBase(address)}], access,
                    address, known.evolution);
  }
  SmallVector<StoreInst *> stores;
  for (const auto &families : make_second_range(by_loop_and_base))
    for (const family &each : families)
      for (const auto &[offset, access] : each.members)
        if (auto *store = dyn_cast<StoreInst>(access);
            store && meets_other_round(each, offset, step_of(each, *store)))
          stores.push_back(store);
  return stores;
}

} // namespace

void hide_recurrences(Function &kernel) {
  const SmallVector<StoreInst *> stores = find_recurrences(kernel);
  if (stores.empty()) return;
  Value *all_ones = hidden_all_ones(kernel);
  for (const auto &[index, store] : enumerate(stores)) {
    IRBuilder<> builder(store);
    // Each has a multiple of its own, which also hides the distances among the stores.
    Value *zero = builder.CreateMul(builder.CreateNot(all_ones),
                                    builder.getInt64((index + 1) * store->getAlign().value()));
    store->setOperand(StoreInst::getPointerOperandIndex(),
                      builder.CreatePtrAdd(store->getPointerOperand(), zero));
  }
}

} // namespace spoke::compiler::opencl
